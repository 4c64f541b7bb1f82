//go:build !amd64 || purego

package overlap

func dot(wide, narrow []int64) int64                      { return dotGeneric(wide, narrow) }
func addScaled(dst, wide []int64, narrow int64)           { addScaledGeneric(dst, wide, narrow) }
func signs(dst []uint64, values []int32) uint32           { return signsGeneric(dst, values) }
func signedSum(values []int64, column []uint32) int64     { return signedSumGeneric(values, column) }
func addSigned(dst []int64, column []uint32, scale int64) { addSignedGeneric(dst, column, scale) }
func combine(dst []int32, words []uint32, sums []int32)   { combineGeneric(dst, words, sums) }
func lookupBits() int                                     { return genericLookupBits }
