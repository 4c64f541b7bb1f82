package conv

// FloatBlock divides the length of every run that a float kernel is given.
const FloatBlock = 64

// Accumulate adds a convolution to four planes: for c < 4 and i < n,
//
//	dst[c*pitch+i] += Σ weights[4*t+c] * src[taps[t]+i]
func Accumulate(dst []float32, pitch int, src []float32, taps Taps, weights []float32, n int) {
	mustDivide(FloatBlock, n)
	accumulate(dst[:3*pitch+n], pitch, src[:taps.reach+n], taps.offsets[:taps.count], weights[:4*taps.count], n)
}

// Correlate is the gradient of [Accumulate] by its weights: for c < 4 and each tap t,
//
//	sums[4*t+c] += Σ planes[c*pitch+i] * src[taps[t]+i]
//
// The number of taps must be a multiple of four.
func Correlate(sums, planes []float32, pitch int, src []float32, taps Taps, n int) {
	mustDivide(FloatBlock, n)
	mustDivide(4, taps.count)
	correlate(sums[:4*taps.count], planes[:3*pitch+n], pitch, src[:taps.reach+n], taps.offsets, n)
}

// Interleave puts four rows of weights, one after another in rows, into the
// order that [Accumulate] takes.
func Interleave(dst, rows []float32) {
	n := len(rows) / 4
	for t := range n {
		*(*[4]float32)(dst[4*t:]) = [4]float32{rows[t], rows[n+t], rows[2*n+t], rows[3*n+t]}
	}
}

// Fill sets all of values, which is not empty, to v.
func Fill[T float32 | uint32](values []T, v T) {
	values[0] = v
	for n := 1; n < len(values); n *= 2 {
		copy(values[n:], values[:n])
	}
}

// Clamp limits values to [low, high].
func Clamp(values []float32, low, high float32) {
	mustDivide(8, len(values))
	clamp(values, low, high)
}

// Gate is the gradient of [Clamp]: it zeroes gradient wherever states is at a limit.
func Gate(gradient, states []float32, low, high float32) {
	mustDivide(8, len(gradient))
	gate(gradient, states[:len(gradient)], low, high)
}

func accumulateGeneric(dst []float32, pitch int, src []float32, taps []uint32, weights []float32, n int) {
	for i := 0; i < n; i += 2 {
		var a0, a1, a2, a3, b0, b1, b2, b3 float32
		for t, offset := range taps {
			in, w := (*[2]float32)(src[int(offset)+i:]), (*[4]float32)(weights[4*t:])
			a, b := in[0], in[1]
			a0, a1, a2, a3 = a0+w[0]*a, a1+w[1]*a, a2+w[2]*a, a3+w[3]*a
			b0, b1, b2, b3 = b0+w[0]*b, b1+w[1]*b, b2+w[2]*b, b3+w[3]*b
		}
		for c, pair := range [4][2]float32{{a0, b0}, {a1, b1}, {a2, b2}, {a3, b3}} {
			dst[c*pitch+i] += pair[0]
			dst[c*pitch+i+1] += pair[1]
		}
	}
}

func correlateGeneric(sums, planes []float32, pitch int, src []float32, taps []uint32, n int) {
	p0, p1, p2, p3 := planes[:n], planes[pitch:][:n], planes[2*pitch:][:n], planes[3*pitch:][:n]
	for t := 0; t < len(taps); t += 2 {
		var a0, a1, a2, a3, b0, b1, b2, b3 float32
		second := src[taps[t+1]:][:n]
		for i, a := range src[taps[t]:][:n] {
			b := second[i]
			a0, a1, a2, a3 = a0+p0[i]*a, a1+p1[i]*a, a2+p2[i]*a, a3+p3[i]*a
			b0, b1, b2, b3 = b0+p0[i]*b, b1+p1[i]*b, b2+p2[i]*b, b3+p3[i]*b
		}
		for j, sum := range [8]float32{a0, a1, a2, a3, b0, b1, b2, b3} {
			sums[4*t+j] += sum
		}
	}
}

func clampGeneric(values []float32, low, high float32) {
	for i, v := range values {
		values[i] = min(max(v, low), high)
	}
}

func gateGeneric(gradient, states []float32, low, high float32) {
	for i, state := range states {
		if state <= low || state >= high {
			gradient[i] = 0
		}
	}
}
