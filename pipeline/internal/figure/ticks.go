package figure

import (
	"math"
	"strconv"
	"strings"
)

// Ticks returns round numbers, evenly spaced and no closer than leastStep, that reach from low or
// below to high or above in about the given number of steps. There are at least two.
func Ticks(low, high float64, steps int, leastStep float64) []float64 {
	const slack = 1e-9 // 0.3/0.1 is not 3
	step := roundStep(max((high-low)/float64(steps), leastStep, slack*max(math.Abs(high), 1)))
	first := math.Floor(low/step + slack)
	var ticks []float64
	for i := first; i <= max(math.Ceil(high/step-slack), first+1); i++ {
		ticks = append(ticks, i*step+0) // adding 0 turns −0 into 0
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is not below step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

// Tick spells one of the [Ticks], with the decimals that their step needs and a true minus sign.
func Tick(value float64, ticks []float64) string {
	text := Count(int64(math.Round(value)))
	if decimals := -int(math.Floor(math.Log10(ticks[1]-ticks[0]) + 1e-6)); decimals > 0 {
		text = strconv.FormatFloat(value, 'f', decimals, 64)
	}
	return strings.Replace(text, "-", "−", 1)
}
