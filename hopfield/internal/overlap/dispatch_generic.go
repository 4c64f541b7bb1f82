//go:build !(amd64 || arm64) || purego

package overlap

func addDistances(dst []int64, rows []uint64, stride int, probe []uint64) {
	addDistancesGeneric(dst, rows, stride, probe)
}

func prefetch(*byte, int) {}
