//go:build !(amd64 || arm64) || purego

package darkness

func (Row) measureVectors(_, _, _ []uint32, _ int) int { return 0 }
