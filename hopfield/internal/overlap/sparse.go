package overlap

import (
	"math"
	"math/bits"
)

// Sparse is [Columns] with a list of the +1 rows of each column that has few. Ink is a small share of
// most images, so adding up the listed rows beats a vector pass over all of them.
type Sparse struct {
	Columns
	starts []int    // column i has rows[starts[i]:starts[i+1]]; nil if nothing is listed
	rows   []uint16 // a column that is not listed has the one entry unlisted
}

const unlisted = math.MaxUint16

// List lists the +1 rows of every column in which they are at most a quarter of all. The lists take
// up to four times the memory of the bits, and eight bytes a column.
func (s *Sparse) List() {
	require(s.Rows() <= unlisted)
	s.starts, s.rows = make([]int, 1, len(s.words)/s.groups+1), nil
	for i := range len(s.words) / s.groups {
		column := s.column(i)
		for g := range s.groups {
			for word := column[g*tile]; word != 0; word &= word - 1 {
				s.rows = append(s.rows, uint16(g*Group+bits.TrailingZeros32(word)))
			}
		}
		if len(s.rows)-s.starts[i] > s.Rows()/4 {
			s.rows = append(s.rows[:s.starts[i]], unlisted)
		}
		s.starts = append(s.starts, len(s.rows))
	}
}

// Prefetch starts to load the list of column i. It needs [Sparse.List].
func (s *Sparse) Prefetch(i int) { Prefetch(s.rows[s.starts[i]:s.starts[i+1]]) }

// DotWithTotal is [Columns.Dot] for values whose sum is known.
func (s *Sparse) DotWithTotal(i int, values []int64, total int64) int64 {
	if s.starts == nil {
		return s.Dot(i, values)
	}
	rows := s.rows[s.starts[i]:s.starts[i+1]]
	if len(rows) > 0 && rows[0] == unlisted {
		return s.Dot(i, values)
	}
	var sum int64
	for ; len(rows) >= 4; rows = rows[4:] {
		sum += values[rows[0]] + values[rows[1]] + values[rows[2]] + values[rows[3]]
	}
	for _, r := range rows {
		sum += values[r]
	}
	return 2*sum - total
}
