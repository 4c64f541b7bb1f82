package local

import (
	"fmt"
	"math"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// Noise describes what corrupted an image. The zero value is a clean image.
type Noise struct {
	InkAdded float64 `json:"ink_added"` // the chance that a paper pixel was flipped to ink
	InkLost  float64 `json:"ink_lost"`  // the chance that an ink pixel was flipped to paper
	Specks   float64 `json:"specks"`    // the share of the paper under specks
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
	add(n.Specks, "specks")
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

func (n Noise) valid() bool {
	return min(n.InkAdded, n.InkLost, n.Specks) >= 0 && max(n.InkAdded, n.InkLost, n.Specks) < 0.5
}

// condition returns what the weights depend on, with shares rounded to quarters.
func (n Noise) condition() weights.Condition {
	quarters := func(share float64) float64 { return math.Round(4*share) / 4 }
	flips := max(n.InkAdded, n.InkLost)
	c := weights.Condition{Rate: flips + n.Specks, Specks: quarters(n.Specks / (flips + n.Specks))}
	if flips > 0 {
		c.Skew = quarters((n.InkAdded - n.InkLost) / flips)
	}
	return c
}
