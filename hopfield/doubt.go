package hopfield

import (
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Doubt is a reason to think that an input was not a noisy copy of what the
// network recalled from it. A whole-image network answers every input, also
// one that it has never seen, so a result in doubt needs a look.
type Doubt int

// The reasons for doubt.
const (
	NoDoubt    Doubt = iota // the differences are scattered, as flips are
	Clumps                  // the differences lie together, as strokes do
	NearlyHalf              // so many pixels differ that the match may be chance
)

var doubtNames = []string{"none", "clumps", "nearly-half"}

func (d Doubt) String() string { return enum.Name(d, doubtNames) }

// MarshalText returns the doubt's name.
func (d Doubt) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText sets d to the doubt that text names.
func (d *Doubt) UnmarshalText(text []byte) error { return enum.Parse(d, "doubt", doubtNames, text) }

// Reason returns the doubt as a clause for a message, or "" for NoDoubt.
func (d Doubt) Reason() string {
	switch d {
	case Clumps:
		return "it differs from what was recalled in clumps, which noise would not"
	case NearlyHalf:
		return "it differs from what was recalled in nearly half of its pixels or more"
	}
	return ""
}

const (
	nearlyHalf = 0.45
	// Below heavyNoise, missing ink alone is no reason for doubt: it may have faded.
	heavyNoise = 0.2
	// falseAlarm bounds the chance that each test for clumps fires on
	// independent flips. See TestScatteredFlipsRaiseNoDoubt.
	falseAlarm = 1e-6
)

// doubtOf compares an input with what was recalled, outside the unknown pixels.
func doubtOf(input, recalled, unknown *Pattern) Doubt {
	changed, known := NewPattern(input.width, input.height), input.Len()
	var count, ink, missing int // missing is the recalled ink that the input lacks
	for i, word := range recalled.words {
		differing := word ^ input.words[i]
		if unknown != nil {
			known -= bits.OnesCount64(unknown.words[i])
			word, differing = word&^unknown.words[i], differing&^unknown.words[i]
		}
		changed.words[i] = differing
		count += bits.OnesCount64(differing)
		ink += bits.OnesCount64(word)
		missing += bits.OnesCount64(word & differing)
	}
	if count == 0 {
		return NoDoubt
	}
	rate := float64(count) / float64(known)
	if rate >= nearlyHalf {
		return NearlyHalf
	}
	unlikely, squares := -math.Log(falseAlarm), float64(changed.Len())/64+1
	switch {
	case surprise(touchingPairs(changed), 2*known, rate*rate) > unlikely:
		return Clumps // many small clumps, all over the image
	case surprise(fullestSquare(changed), 64, rate) > unlikely+math.Log(squares):
		return Clumps // a single one in a large image, such as a changed digit
	case rate > heavyNoise && surprise(missing, ink, rate) > unlikely:
		return Clumps // along the recalled strokes, where heavy noise hides their shape
	}
	return NoDoubt
}

// surprise is the Chernoff bound, as a negated logarithm, on the chance of
// that many hits or more in independent trials.
func surprise(hits, trials int, chance float64) float64 {
	share := float64(hits) / float64(trials)
	if share <= chance {
		return 0
	}
	sum := float64(hits) * math.Log(share/chance)
	if hits < trials {
		sum += float64(trials-hits) * math.Log((1-share)/(1-chance))
	}
	return sum
}

// touchingPairs counts the pairs of ink pixels that share a side.
func touchingPairs(p *Pattern) int {
	pairs := 0
	for y := range p.height {
		var before uint64
		for _, word := range p.Row(y) {
			pairs += bits.OnesCount64(word & (word<<1 | before>>63))
			before = word
		}
	}
	for i, below := range p.words[p.stride:] {
		pairs += bits.OnesCount64(p.words[i] & below)
	}
	return pairs
}

// fullestSquare returns the most ink in any square of a grid of 8×8 pixels.
func fullestSquare(p *Pattern) int {
	most := uint64(0)
	for top := 0; top < p.height; top += 8 {
		band := p.words[top*p.stride : min(top+8, p.height)*p.stride]
		for x := range p.stride {
			var counts uint64 // a byte for each of eight squares
			for i := x; i < len(band); i += p.stride {
				counts += packed.CountBytes(band[i])
			}
			for ; counts != 0; counts >>= 8 {
				most = max(most, counts&0xff)
			}
		}
	}
	return int(most)
}
