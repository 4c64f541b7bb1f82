package texture

import (
	"math"
	"math/rand/v2"
	"sync"
)

// normals is a fixed table of Gaussian numbers. Reading it from a random place
// is many times quicker than drawing each number.
var normals = sync.OnceValue(func() []float32 {
	random, table := rand.New(rand.NewPCG(0, 0)), make([]float32, 1<<16)
	for i := range table {
		table[i] = float32(random.NormFloat64())
	}
	return table
})

// AddGrain adds Gaussian noise of that standard deviation in blotches of about size pixels, and returns f.
func (f Field) AddGrain(random *rand.Rand, strength, size float64) Field {
	return f.AddStreaks(random, strength, size, size)
}

// AddStreaks is [Field.AddGrain] with blotches of different sizes across and down.
// The noise is a cubic spline through a lattice of Gaussian numbers.
func (f Field) AddStreaks(random *rand.Rand, strength, across, down float64) Field {
	table := normals()
	if max(across, down) <= 1 {
		for y := range f.Height {
			row, first := f.Row(y), random.IntN(len(table))
			for x := range row {
				row[x] += float32(strength) * table[uint16(first+x)]
			}
		}
		return f
	}
	columns, rows := splineKnots(random, f.Width, across), splineKnots(random, f.Height, down)
	var lattice [4][]float32 // the latest four rows of the lattice, at full width
	for i := range lattice {
		lattice[i] = make([]float32, f.Width)
	}
	made := 0
	for y, knot := range rows {
		for ; made < knot.first+4; made++ {
			row, start := lattice[made%4], random.IntN(len(table))
			for x, k := range columns {
				i := uint16(start + k.first)
				row[x] = k.weights[0]*table[i] + k.weights[1]*table[i+1] + k.weights[2]*table[i+2] +
					k.weights[3]*table[i+3]
			}
		}
		row, w, scale := f.Row(y), knot.weights, float32(strength/splineDeviation)
		at := func(i int) []float32 { return lattice[(knot.first+i)%4][:len(row)] }
		a, b, c, d := at(0), at(1), at(2), at(3)
		for x := range row {
			row[x] += scale * (w[0]*a[x] + w[1]*b[x] + w[2]*c[x] + w[3]*d[x])
		}
	}
	return f
}

// splineDeviation is the standard deviation of a Catmull-Rom surface through unit Gaussians.
const splineDeviation = 0.815

// A knot is the four lattice points around a pixel, and their Catmull-Rom weights.
type knot struct {
	first   int
	weights [4]float32
}

func splineKnots(random *rand.Rand, count int, spacing float64) []knot {
	knots, phase := make([]knot, count), random.Float64()
	for i := range knots {
		whole, fraction := math.Modf(phase + float64(i)/max(spacing, 1))
		t := float32(fraction)
		knots[i] = knot{int(whole), [4]float32{
			((2-t)*t - 1) * t / 2, ((3*t-5)*t*t + 2) / 2, ((4-3*t)*t + 1) * t / 2, (t - 1) * t * t / 2,
		}}
	}
	return knots
}

// Clouds returns noise of the size of f with a standard deviation of one. Its first
// octave has blotches of size pixels; each later one is half as large, and rough times as strong.
func (f Field) Clouds(random *rand.Rand, size float64, octaves int, rough float64) Field {
	var variance float64
	for octave := range octaves {
		variance += math.Pow(rough, 2*float64(octave))
	}
	clouds, strength := f.Blank(), 1/math.Sqrt(variance)
	for range octaves {
		clouds.AddGrain(random, strength, size)
		size, strength = size/2, strength*rough
	}
	return clouds
}
