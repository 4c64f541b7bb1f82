package fax

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func decode(coding Coding, data []byte, width, height int) (p *hopfield.Pattern, damaged int, err error) {
	p, d := hopfield.NewPattern(width, height), NewDecoder(coding, width)
	d.Reset(data)
	for y := 0; y < height && err == nil; y++ {
		err = d.ReadRow(p.Row(y))
	}
	p.ClearPadding()
	return p, d.Damaged(), err
}

// fromBits packs a text of 0s and 1s, in which E is an end-of-line code.
func fromBits(text string) []byte {
	text = strings.NewReplacer(" ", "", "E", "000000000001").Replace(text)
	data := make([]byte, (len(text)+7)/8)
	for i := range len(text) {
		data[i/8] |= (text[i] - '0') << (7 - i%8)
	}
	return data
}

var known = []struct {
	name    string
	coding  Coding
	bits    string
	want    string
	damaged int
}{
	{"runs start on bytes", Runs, "0111 11 00 1011 0000", "..##/....", 0},
	{"one dimension", Group3, "E 0111 11 E 00110101 011", "..##/####", 0},
	{"fill bits", Group3, "0000 E 0111 11 00000 E 1011 E E", "..##/....", 0},
	{"no end-of-line codes", Group3, "0111 11 1011", "..##/....", 0},
	{"empty runs", Group3, "E 000111 0000110111 000111 11", "..##", 0},
	{"two dimensions", Group3TwoD, "E 1 0111 11 E 0 010 1", "..##/.###", 0},
	{"a row too long", Group3, "E 0111 11 E 1111 E 1011", "..##/..##/....", 1},
	{"a row too short", Group3, "E 0111 11 E 0111 E 1011", "..##/..##/....", 1},
	{"a short page", Group3, "E 0111 11 E E", "..##/..../..../....", 3},
	{"a short Group 4 page", Group4, "001 0111 11 E E", "..##/..../....", 2},
	{"every mode", Group4, "001 000111 010 1 0001 1 E E", ".#....../........", 0},
}

func TestKnownCodes(t *testing.T) {
	for _, c := range known {
		want := hopfield.MustParsePattern(c.want)
		got, damaged, err := decode(c.coding, fromBits(c.bits), want.Width(), want.Height())
		if err != nil || !got.Equal(want) || damaged != c.damaged {
			t.Errorf("%s: got %q with %d damaged and error %v, want %q with %d",
				c.name, got, damaged, err, want, c.damaged)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, width := range []int{1, 2, 63, 64, 65, 1728, 6000} {
		for _, rate := range []float64{0, 0.0003, 0.05, 0.5, 0.9997, 1} {
			want := pagetest.Random(width, 12, rate)
			data := AppendGroup4(nil, want)
			if got, _, err := decode(Group4, data, width, 12); err != nil || !got.Equal(want) {
				t.Errorf("width %d, rate %v: rows differ, or error %v", width, rate, err)
			}
			if _, _, err := decode(Group4, data[:len(data)-4], width, 12); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("width %d, rate %v, cut short: got error %v", width, rate, err)
			}
		}
	}
}

// FuzzDecode checks that whatever decodes also survives a trip through Group 4.
func FuzzDecode(f *testing.F) {
	for _, c := range known {
		f.Add(fromBits(c.bits), uint8(c.coding), uint16(3))
	}
	f.Add(AppendGroup4(nil, pagetest.Random(3000, 8, 0.001)), uint8(Group4), uint16(2999))
	f.Fuzz(func(t *testing.T, data []byte, coding uint8, width uint16) {
		p, _, _ := decode(Coding(coding%4), data, int(width)+1, 8)
		if again, _, err := decode(Group4, AppendGroup4(nil, p), p.Width(), 8); err != nil || !again.Equal(p) {
			t.Errorf("rows differ, or error %v", err)
		}
	})
}
