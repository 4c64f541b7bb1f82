// Package overlap holds the vector kernels of the whole-image networks:
// products of a matrix of ±1 values, stored as bits, with vectors.
//
// Everything is integer arithmetic, so the assembly and the plain Go versions
// agree bit for bit. The exported functions check lengths and panic on a
// mismatch; the kernels behind them check nothing.
package overlap

import (
	"math"
	"math/bits"
	"unsafe"
)

//go:generate go run -C ../_generate ./overlap -out ../overlap/kernels_amd64.s -stubs ../overlap/kernels_amd64.go -pkg overlap
//go:generate go run -C ../_generate ./overlap/arm64

// Lanes is the number of 64-bit words in the widest vector. Slices of words
// are a multiple of it long, which spares the kernels a loop for the tail.
const Lanes = 8

func require(ok bool) {
	if !ok {
		panic("overlap: slice lengths do not match")
	}
}

// AddDistances adds to dst[i] the number of bits in which probe differs from
// the words that start at rows[i*stride].
func AddDistances(dst []int64, rows []uint64, stride int, probe []uint64) {
	if len(dst) == 0 || len(probe) == 0 {
		return
	}
	require(len(probe)%Lanes == 0 && stride >= 0 && (len(dst)-1)*stride+len(probe) <= len(rows))
	addDistances(dst, rows, stride, probe)
}

func addDistancesGeneric(dst []int64, rows []uint64, stride int, probe []uint64) {
	for i := range dst {
		count := 0
		for row, rest := rows[i*stride:], probe; len(rest) >= 4 && len(row) >= 4; row, rest = row[4:], rest[4:] {
			count += bits.OnesCount64(row[0]^rest[0]) + bits.OnesCount64(row[1]^rest[1]) +
				bits.OnesCount64(row[2]^rest[2]) + bits.OnesCount64(row[3]^rest[3])
		}
		dst[i] += int64(count)
	}
}

// Dot returns the sum of wide[i]*narrow[i]. The wide values must fit in 62
// bits and the narrow ones in 32.
func Dot(wide, narrow []int64) int64 {
	require(len(wide) == len(narrow) && len(wide) > 0 && len(wide)%Lanes == 0)
	return dot(wide, narrow)
}

func dotGeneric(wide, narrow []int64) int64 {
	var sum int64
	for i, value := range narrow[:len(wide)] {
		sum += wide[i] * value
	}
	return sum
}

// AddScaled adds wide[i]*narrow to dst[i], within the limits of [Dot].
func AddScaled(dst, wide []int64, narrow int64) {
	require(len(dst) == len(wide) && len(wide) > 0 && len(wide)%Lanes == 0)
	addScaled(dst, wide, narrow)
}

func addScaledGeneric(dst, wide []int64, narrow int64) {
	for i, value := range wide[:len(dst)] {
		dst[i] += value * narrow
	}
}

// Signs sets a bit of dst for each value that is not negative, clears the
// others, and returns the least magnitude among the values.
func Signs(dst []uint64, values []int32) uint32 {
	require(len(values) == 64*len(dst) && len(dst) > 0)
	return signs(dst, values)
}

func signsGeneric(dst []uint64, values []int32) uint32 {
	least := uint32(math.MaxUint32)
	for w := range dst {
		var negative uint64
		for _, value := range values[64*w:][:64] {
			negative = negative>>1 | uint64(value>>31)<<63
			least = min(least, uint32(max(value, -value)))
		}
		dst[w] = ^negative
	}
	return least
}

// Prefetch starts to load values into the CPU's caches, and does not wait for them.
func Prefetch[T int64 | uint16](values []T) {
	if len(values) > 0 {
		prefetch((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
	}
}
