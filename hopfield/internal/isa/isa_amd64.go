//go:build !purego

package isa

import "golang.org/x/sys/cpu"

// The features of x86-64. All imply AVX2, and the last two imply AVX512.
const (
	AVX2           Level = 1 << iota // with FMA: Haswell, Zen and later
	AVXVNNI                          // dot products of bytes in 256 bits: Alder Lake, Zen 5
	AVX512                           // F, BW, DQ and VL: Skylake servers, Zen 4
	AVX512VNNI                       // dot products of bytes in 512 bits: Cascade Lake, Zen 4
	AVX512Popcount                   // VPOPCNTDQ: Ice Lake, Zen 4
)

var names = []string{"avx2", "avxvnni", "avx512", "avx512vnni", "avx512popcount"}

func detect() Level {
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return Generic
	}
	level := AVX2
	if x.HasAVXVNNI {
		level |= AVXVNNI
	}
	if !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL {
		return level
	}
	if x.HasAVX512VNNI {
		level |= AVX512VNNI
	}
	if x.HasAVX512VPOPCNTDQ {
		level |= AVX512Popcount
	}
	return level | AVX512
}
