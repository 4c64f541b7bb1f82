// Package figure spells numbers and names for people to read.
package figure

import (
	"math"
	"strconv"
	"strings"
)

// None stands for a figure that does not exist.
const None = "–"

// Count returns n with commas between thousands.
func Count[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted returns a count with its noun, to which it adds an s unless n is 1.
func Counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent returns a share with one decimal, or as many more as it takes to show
// two digits of its distance from 0% or 100%. Only those two have no decimals,
// so a near miss never reads as perfect.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return None
	}
	decimals := 0
	if gap := 100 * min(math.Abs(share), math.Abs(1-share)); gap > 0 {
		decimals = max(1, 1-int(math.Floor(math.Log10(gap))))
	}
	return strconv.FormatFloat(100*share, 'f', decimals, 64) + "%"
}

// Rate returns a rate that someone chose, such as 0.2, as a plain "20%".
func Rate(share float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(100*share, 'f', 6, 64), "0"), ".") + "%"
}
