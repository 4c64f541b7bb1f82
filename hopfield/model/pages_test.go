package model

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"os"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// grid returns ruled lines in the upper half of a page.
func grid() *hopfield.Pattern {
	p := hopfield.NewPattern(320, 320)
	for i := range p.Len() / 2 {
		p.Set(i%320, i/320, (i%320+15)%30 < 4 || (i/320+20)%40 < 3)
	}
	return p
}

// shaded draws a page on paper that darkens to the right by so many levels, in integers alone.
func shaded(p *hopfield.Pattern, levels int) *image.Gray {
	g := image.NewGray(p.Bounds())
	for i := range g.Pix {
		x, y := i%p.Width(), i/p.Width()
		g.Pix[i] = uint8((235-x*levels/p.Width())*(10-6*int(p.ColorIndexAt(x, y)))/10 + (x*x*7+y*y*13+x*y)%9)
	}
	return g
}

func checksum(p *hopfield.Pattern) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(p.String())))
}

func TestAPageGoesOnlyThroughWhatItNeeds(t *testing.T) {
	specked := grid()
	specked.Flip(200, 280)
	for name, c := range map[string]struct {
		page        *hopfield.Pattern
		options     Options
		flips, dirt bool
	}{
		"clean":                {page: grid()},
		"a speck":              {page: specked, dirt: true},
		"a speck, told not to": {page: specked, options: Options{Despeckle: layered.Off}},
		"a speck, told clean":  {page: specked, options: Options{Noise: &local.Noise{}}},
		"flips":                {page: noise.Add(grid(), noise.Flip, 0.05, 1), flips: true},
	} {
		got, err := Builtin().Restore(t.Context(), c.page, c.options)
		if err != nil || got.Cleaning.Flips > 0 != c.flips || got.Cleaning.DirtMarks > 0 != c.dirt ||
			got.Binarized != nil {
			t.Errorf("%s: got %+v and %v", name, got.Cleaning, err)
		}
	}
	got, err := Builtin().Clean(t.Context(), shaded(grid(), 80), Options{})
	if err != nil || got.Binarized == nil || *got.Cleaning != (Cleaning{}) ||
		got.Pattern.Distance(grid()) > grid().InkCount()/20 {
		t.Errorf("a grey page: got %+v and %v", got.Cleaning, err)
	}
}

// Every release must open this file and give these pixels, so neither changes.
func TestLayeredVersion2OpensAndGivesItsPixels(t *testing.T) {
	file, err := os.ReadFile("testdata/layered-v2.model")
	if err != nil {
		t.Fatal(err)
	}
	m := decode(t, file)
	if !bytes.Equal(encode(t, m), file) || m.Describe().Effort != local.Fast {
		t.Errorf("the model changed in loading: %v", m)
	}
	page := shaded(grid(), 10)                           // so even that the built-in region weights have no say
	for i := len(page.Pix) / 2; i < len(page.Pix); i++ { // strokes of every darkness, so that some are close calls
		if x, y := i%320, i/320; (x+y*y/90)%17 < 2 {
			page.Pix[i] -= uint8(x / 6)
		}
	}
	got, err := m.Binarize(t.Context(), page, Options{Effort: local.Fast})
	if want := "6d24da96"; err != nil || len(got.Binarized.Pictures) > 0 || checksum(got.Pattern) != want {
		t.Errorf("the pixels have the checksum %s, want %s; error %v", checksum(got.Pattern), want, err)
	}
}

func TestDamagedPayloadsAreRefused(t *testing.T) {
	for _, payload := range [][]byte{
		nil, {1, 0}, {9, 0, 0, 0, 1}, {0, 0, 0, 0, 1}, {0, 0, 0, 0, 1, 3, 0, 0, 0, 2, 2, 0},
	} {
		if _, err := Read(bytes.NewReader(wrap(Version, KindLocal, payload))); !errors.Is(err, ErrDamaged) {
			t.Errorf("payload %v: got %v", payload, err)
		}
	}
}

func TestNilArgumentsAreErrors(t *testing.T) {
	for _, m := range []Model{Builtin(), Local{}, whole(t, hopfield.Dense), Whole{}} {
		if _, err := m.Restore(t.Context(), nil, Options{}); err == nil {
			t.Errorf("%T restored nil", m)
		}
		if _, err := m.Clean(t.Context(), nil, Options{}); err == nil {
			t.Errorf("%T cleaned nil", m)
		}
	}
	if Write(new(bytes.Buffer), nil) == nil || Write(new(bytes.Buffer), Whole{}) == nil ||
		Write(nil, Builtin()) == nil {
		t.Error("nothing was written without an error")
	}
}
