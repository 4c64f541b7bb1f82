package figure

import (
	"math"
	"testing"
)

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{Count(999), "999"}, {Count(1234567), "1,234,567"}, {Count(-123456), "-123,456"},
		{Counted(1, "file"), "1 file"}, {Counted(0, "file"), "0 files"},
		{Percent(0), "0%"}, {Percent(1), "100%"}, {Percent(0.5), "50.0%"}, {Percent(-2.5), "-250.0%"},
		{Percent(0.9999996), "99.999960%"}, {Percent(0.00123), "0.12%"}, {Percent(math.NaN()), None},
		{Rate(0), "0%"}, {Rate(0.07), "7%"}, {Rate(0.125), "12.5%"}, {Rate(1), "100%"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
