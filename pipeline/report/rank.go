package report

import (
	"cmp"
	"slices"
)

// A rank orders rows by how much they need looking at: by urgency, and then by
// their errors or, with no clean image, their changes.
type rank struct {
	urgency float64
	pixels  int64
	key     rowKey
}

func (r *Row) rank() rank {
	k := rank{urgency: r.Urgency(), key: r.key()}
	if r.After != nil {
		k.pixels = r.After.Errors()
	} else if r.Change != nil {
		k.pixels = r.Change.Total()
	}
	return k
}

// compare puts the row that most needs looking at first.
func (k rank) compare(l rank) int {
	if order := cmp.Or(cmp.Compare(l.urgency, k.urgency), cmp.Compare(l.pixels, k.pixels)); order != 0 {
		return order
	}
	return k.key.compare(l.key)
}

func byRank(rows []*Row) []*Row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *Row) int { return a.rank().compare(b.rank()) })
}
