//go:build !purego

package isa

import "golang.org/x/sys/cpu"

// The features of arm64.
const (
	NEON    Level = 1 << iota // every arm64 CPU
	NEONDot                   // dot products of bytes: Apple M1, Graviton 2, Raspberry Pi 5 and later
)

var names = []string{"neon", "neondot"}

func detect() Level {
	if cpu.ARM64.HasASIMDDP {
		return NEON | NEONDot
	}
	return NEON
}
