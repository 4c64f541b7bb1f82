//go:build !purego

package overlap

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func addDistances(dst []int64, rows []uint64, stride int, probe []uint64) {
	switch {
	case isa.Active.Has(isa.AVX512Popcount):
		addDistancesAVX512(dst, rows, stride, probe)
	case isa.Active.Has(isa.AVX2):
		addDistancesAVX2(dst, rows, stride, probe)
	default:
		addDistancesGeneric(dst, rows, stride, probe)
	}
}

func dot(wide, narrow []int64) int64 {
	switch {
	case isa.Active.Has(isa.AVX512):
		return dotAVX512(wide, narrow)
	case isa.Active.Has(isa.AVX2):
		return dotAVX2(wide, narrow)
	default:
		return dotGeneric(wide, narrow)
	}
}

func addScaled(dst, wide []int64, narrow int64) {
	switch {
	case isa.Active.Has(isa.AVX512):
		addScaledAVX512(dst, wide, narrow)
	case isa.Active.Has(isa.AVX2):
		addScaledAVX2(dst, wide, narrow)
	default:
		addScaledGeneric(dst, wide, narrow)
	}
}

func signs(dst []uint64, values []int32) uint32 {
	switch {
	case isa.Active.Has(isa.AVX512):
		return signsAVX512(dst, values)
	case isa.Active.Has(isa.AVX2):
		return signsAVX2(dst, values)
	default:
		return signsGeneric(dst, values)
	}
}

func signedSum(values []int64, column []uint32) int64 {
	switch {
	case isa.Active.Has(isa.AVX512):
		return signedSumAVX512(values, column)
	case isa.Active.Has(isa.AVX2):
		return signedSumAVX2(values, column)
	default:
		return signedSumGeneric(values, column)
	}
}

func addSigned(dst []int64, column []uint32, scale int64) {
	switch {
	case isa.Active.Has(isa.AVX512):
		addSignedAVX512(dst, column, scale)
	case isa.Active.Has(isa.AVX2):
		addSignedAVX2(dst, column, scale)
	default:
		addSignedGeneric(dst, column, scale)
	}
}

func combine(dst []int32, words []uint32, sums []int32) {
	switch {
	case isa.Active.Has(isa.AVX512):
		combineAVX512(dst, words, sums)
	case isa.Active.Has(isa.AVX2):
		combineAVX2(dst, words, sums)
	default:
		combineGeneric(dst, words, sums)
	}
}

// lookupBits is the number of rows that one lookup of combine covers.
func lookupBits() int {
	switch {
	case isa.Active.Has(isa.AVX512):
		return 4
	case isa.Active.Has(isa.AVX2):
		return 3
	default:
		return genericLookupBits
	}
}
