//go:build !purego

package overlap

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func addDistances(dst []int64, rows []uint64, stride int, probe []uint64) {
	switch isa.Active {
	case isa.AVX512:
		addDistancesAVX512(dst, rows, stride, probe)
	case isa.AVX2:
		addDistancesAVX2(dst, rows, stride, probe)
	default:
		addDistancesGeneric(dst, rows, stride, probe)
	}
}

func dot(wide, narrow []int64) int64 {
	switch isa.Active {
	case isa.AVX512:
		return dotAVX512(wide, narrow)
	case isa.AVX2:
		return dotAVX2(wide, narrow)
	default:
		return dotGeneric(wide, narrow)
	}
}

func addScaled(dst, wide []int64, narrow int64) {
	switch isa.Active {
	case isa.AVX512:
		addScaledAVX512(dst, wide, narrow)
	case isa.AVX2:
		addScaledAVX2(dst, wide, narrow)
	default:
		addScaledGeneric(dst, wide, narrow)
	}
}

func signs(dst []uint64, values []int32) uint32 {
	switch isa.Active {
	case isa.AVX512:
		return signsAVX512(dst, values)
	case isa.AVX2:
		return signsAVX2(dst, values)
	default:
		return signsGeneric(dst, values)
	}
}

func signedSum(values []int64, column []uint32) int64 {
	switch isa.Active {
	case isa.AVX512:
		return signedSumAVX512(values, column)
	case isa.AVX2:
		return signedSumAVX2(values, column)
	default:
		return signedSumGeneric(values, column)
	}
}

func addSigned(dst []int64, column []uint32, scale int64) {
	switch isa.Active {
	case isa.AVX512:
		addSignedAVX512(dst, column, scale)
	case isa.AVX2:
		addSignedAVX2(dst, column, scale)
	default:
		addSignedGeneric(dst, column, scale)
	}
}

func combine(dst []int32, words []uint32, sums []int32) {
	switch isa.Active {
	case isa.AVX512:
		combineAVX512(dst, words, sums)
	case isa.AVX2:
		combineAVX2(dst, words, sums)
	default:
		combineGeneric(dst, words, sums)
	}
}

// lookupBits is the number of rows that one lookup of combine covers.
func lookupBits() int {
	return [...]int{isa.Generic: genericLookupBits, isa.AVX2: 3, isa.AVX512: 4}[isa.Active]
}
