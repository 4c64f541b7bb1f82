package overlap

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// onEveryPath runs test for each instruction set, with the guard pages before
// and after the data.
func onEveryPath(t *testing.T, test func(t *testing.T, random *rand.Rand, atEnd bool)) {
	isa.Each(func(level isa.Level) {
		for _, atEnd := range []bool{false, true} {
			t.Run(fmt.Sprintf("%v/atEnd=%v", level, atEnd), func(t *testing.T) {
				test(t, rand.New(rand.NewPCG(1, 2)), atEnd)
			})
		}
	})
}

func filled[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func signed(random *rand.Rand, n, bits int) []int64 {
	return filled(n, func() int64 { return int64(random.Uint64()) >> (64 - bits) })
}

func sign(row []uint64, i int) int64 { return int64(row[i/64]>>(i%64)&1)*2 - 1 }

func TestAddDistances(t *testing.T) {
	onEveryPath(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for count := 1; count <= 9; count++ {
			for _, words := range []int{8, 16, 24, 72, 1024} {
				stride := words + count%3 // so that rows are unaligned
				rows := guarded(t, filled((count-1)*stride+words, random.Uint64), atEnd)
				probe := guarded(t, filled(words, random.Uint64), atEnd)
				for i := range probe {
					rows[i] = ^probe[i] // the greatest count
				}
				want := signed(random, count, 40)
				got := guarded(t, want, atEnd)
				for r := range count {
					for i := range 64 * words {
						want[r] += (1 - sign(rows[r*stride:], i)*sign(probe, i)) / 2
					}
				}
				if AddDistances(got, rows, stride, probe); !slices.Equal(got, want) {
					t.Errorf("%d rows of %d words: got %v, want %v", count, words, got, want)
				}
			}
		}
	})
}

func TestProducts(t *testing.T) {
	onEveryPath(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for n := Lanes; n <= 10*Lanes; n += Lanes {
			wide, narrow := guarded(t, signed(random, n, 62), atEnd), guarded(t, signed(random, n, 32), atEnd)
			wantSum, want := int64(0), signed(random, n, 64)
			got := guarded(t, want, atEnd)
			for i := range n {
				wantSum += wide[i] * narrow[i]
				want[i] += wide[i] * narrow[0]
			}
			if got := Dot(wide, narrow); got != wantSum {
				t.Errorf("Dot of %d: got %d, want %d", n, got, wantSum)
			}
			if AddScaled(got, wide, narrow[0]); !slices.Equal(got, want) {
				t.Errorf("AddScaled of %d: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestSigns(t *testing.T) {
	onEveryPath(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for trial := range 100 {
			words := 1 + trial%4
			values := guarded(t, filled(64*words, func() int32 { return int32(random.Uint32()) }), atEnd)
			values[random.IntN(len(values))] = int32(trial%7 - 3)
			want, wantLeast := make([]uint64, words), uint32(math.MaxUint32)
			for i, value := range values {
				if value >= 0 {
					want[i/64] |= 1 << (i % 64)
				}
				wantLeast = min(wantLeast, uint32(math.Abs(float64(value))))
			}
			got := guarded(t, filled(words, random.Uint64), atEnd)
			if least := Signs(got, values); least != wantLeast || !slices.Equal(got, want) {
				t.Fatalf("got %x and %d, want %x and %d", got, least, want, wantLeast)
			}
		}
	})
}

func TestColumns(t *testing.T) {
	onEveryPath(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		const words, shift = 3, 20
		for _, count := range []int{1, 2, 31, 32, 33, 64, 65, 200} {
			rows := filled(count, func() []uint64 { return filled(words, random.Uint64) })
			c := Transpose(rows)
			c.words = guarded(t, c.words, atEnd)
			rows = append(rows, filled(c.Rows()-count, func() []uint64 { return make([]uint64, words) })...)

			values := guarded(t, signed(random, c.Rows(), 22+shift), atEnd)
			var table Table
			table.Fill(values, shift)
			table.sums = guarded(t, table.sums, atEnd)
			combined, last := guarded(t, filled(64*words, random.Int32), atEnd), make([]int32, 64)
			c.Combine(combined, 0, &table)
			if c.Combine(last, 64*(words-1), &table); !slices.Equal(last, combined[64*(words-1):]) {
				t.Errorf("%d rows: Combine depends on where it starts", count)
			}

			added, wantAdded := guarded(t, values, atEnd), slices.Clone(values)
			for i := range 64 * words {
				packed := make([]uint64, (c.Rows()+63)/64)
				c.Pack(packed, i)
				c.AddTo(added, i, int64(i-50))
				var dot, cut int64
				likeFirst := true
				for r, row := range rows {
					dot += sign(row, i) * values[r]
					cut += sign(row, i) * (values[r] >> shift)
					wantAdded[r] += sign(row, i) * int64(i-50)
					likeFirst = likeFirst && sign(row, i) == sign(row, 0)
					if sign(packed, r) != sign(row, i) {
						t.Fatalf("%d rows: Pack has row %d of column %d wrong", count, r, i)
					}
				}
				if c.Dot(i, values) != dot || int64(combined[i]) != cut || c.Equal(0, i) != likeFirst ||
					!slices.Equal(added, wantAdded) {
					t.Fatalf("%d rows, column %d: Dot %d, want %d; Combine %d, want %d; Equal %v, want %v; "+
						"AddTo %v, want %v",
						count, i, c.Dot(i, values), dot, combined[i], cut, c.Equal(0, i), likeFirst, added, wantAdded)
				}
			}
		}
	})
}

func TestSparseColumnsGiveTheSameProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{1, 33, 200} {
		rows := filled(count, func() []uint64 { return make([]uint64, 2) })
		for i := range 128 { // from no set bits to nearly all
			for _, row := range rows {
				if random.IntN(128) < i {
					row[i/64] |= 1 << (i % 64)
				}
			}
		}
		s := Sparse{Columns: Transpose(rows)}
		s.List()
		values, total := signed(random, s.Rows(), 50), int64(0)
		for _, value := range values {
			total += value
		}
		for i := range 128 {
			s.Prefetch(i)
			if got, want := s.DotWithTotal(i, values, total), s.Dot(i, values); got != want {
				t.Errorf("%d rows, column %d: got %d, want %d", count, i, got, want)
			}
		}
	}
}

func TestShortSlicesPanic(t *testing.T) {
	c := Transpose([][]uint64{{1}})
	for name, call := range map[string]func(){
		"AddDistances": func() { AddDistances(make([]int64, 2), make([]uint64, 15), 8, make([]uint64, 8)) },
		"Dot":          func() { Dot(make([]int64, 7), make([]int64, 7)) },
		"AddScaled":    func() { AddScaled(make([]int64, 16), make([]int64, 8), 1) },
		"Signs":        func() { Signs(make([]uint64, 1), make([]int32, 63)) },
		"Columns.Dot":  func() { c.Dot(0, make([]int64, 64)) },
		"Combine":      func() { c.Combine(make([]int32, 64), 0, &Table{}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

// benchmarkBits reports how many bits of the matrix each second takes in.
func benchmarkBits(b *testing.B, name string, bits int, setup func() (kernel func())) {
	isa.Each(func(level isa.Level) {
		b.Run(fmt.Sprintf("%v/%s", level, name), func(b *testing.B) {
			kernel := setup()
			b.SetBytes(int64(bits / 8))
			b.ReportAllocs()
			for b.Loop() {
				kernel()
			}
			b.ReportMetric(float64(bits)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gbit/s")
		})
	})
}

func BenchmarkOverlap(b *testing.B) {
	for _, size := range []struct{ count, side int }{{16, 105}, {600, 105}, {1000, 28}, {100_000, 28}, {10, 2048}} {
		words := packed.RoundUp(size.side*size.side, 64*Lanes) / 64
		rows, probe, dst := filled(size.count*words, rand.Uint64), filled(words, rand.Uint64), make([]int64, size.count)
		benchmarkBits(b, fmt.Sprintf("%dx%dx%d", size.count, size.side, size.side), 64*len(rows), func() func() {
			return func() { AddDistances(dst, rows, words, probe) }
		})
	}
}

func BenchmarkCombine(b *testing.B) {
	const count, words = 608, 176
	c := Transpose(filled(count, func() []uint64 { return filled(words, rand.Uint64) }))
	benchmarkBits(b, "608x105x105", count*words*64, func() func() {
		var table Table
		table.Fill(filled(count, rand.Int64), 44)
		dst := make([]int32, 64*words)
		return func() { c.Combine(dst, 0, &table) }
	})
}
