package conv

// Highest sets dst[i] to the highest of a[i], b[i] and c[i]. The inputs may overlap dst if none starts before it.
func Highest(dst, a, b, c []uint8) {
	n := len(dst)
	for i := highest(dst, a[:n], b[:n], c[:n]); i < n; i++ {
		dst[i] = max(a[i], b[i], c[i])
	}
}

// Lowest is [Highest] for the lowest.
func Lowest(dst, a, b, c []uint8) {
	n := len(dst)
	for i := lowest(dst, a[:n], b[:n], c[:n]); i < n; i++ {
		dst[i] = min(a[i], b[i], c[i])
	}
}
