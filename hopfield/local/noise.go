package local

import (
	"fmt"
	"math"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// Noise describes the flips that corrupted an image. The zero value is a clean image.
type Noise struct {
	InkAdded float64 `json:"ink_added"` // the chance that a paper pixel was flipped to ink
	InkLost  float64 `json:"ink_lost"`  // the chance that an ink pixel was flipped to paper
}

// Flips returns noise that flips every pixel with probability p.
func Flips(p float64) Noise { return Noise{InkAdded: p, InkLost: p} }

// String describes the noise in words, such as "5% flips".
func (n Noise) String() string {
	var parts []string
	add := func(rate float64, what string) {
		if rate > 0 {
			parts = append(parts, fmt.Sprintf("%.2g%% %s", 100*rate, what))
		}
	}
	if n.InkAdded == n.InkLost {
		add(n.InkAdded, "flips")
	} else {
		add(n.InkAdded, "ink added")
		add(n.InkLost, "ink lost")
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// highest returns the rate of the commoner direction of flip.
func (n Noise) highest() float64 { return max(n.InkAdded, n.InkLost) }

func (n Noise) valid() bool { return min(n.InkAdded, n.InkLost) >= 0 && n.highest() < 0.5 }

// condition returns what the weights depend on, with the skew rounded to quarters. The noise must not be zero.
func (n Noise) condition() weights.Condition {
	return weights.Condition{Rate: n.highest(), Skew: math.Round(4*(n.InkAdded-n.InkLost)/n.highest()) / 4}
}
