//go:build !amd64 || purego

package isa

var names []string

func detect() Level { return Generic }
