//go:build !(amd64 || arm64) || purego

package isa

var names []string

func detect() Level { return Generic }
