package output

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hopdenoise/hopdenoise/imageio"
)

func always() bool { return true }

func TestOutputNames(t *testing.T) {
	for _, test := range []struct {
		format       imageio.Format
		inputs, want string
	}{
		{0, "a.png B.TIF c.tiff d.Pbm", "a.png B.TIF c.tiff d.Pbm"},
		{0, "a.jpg b.pgm scan x/a.webp", "a.png b.png scan.png x/a.png"},
		{0, "a.png a.jpg", "a.png a.jpg.png"},
		{0, "A.PNG a.jpg", "A.PNG a.jpg.png"},
		{0, "a.bmp a.jpg a.tif", "a.bmp.png a.jpg.png a.tif"},
		{0, "a.jpg a.jpg.png a.png", "a.jpg.png.png a.jpg.png a.png"},
		{0, "a.jpg a.png/b.png", "a.jpg.png a.png/b.png"},
		{0, "Page.png page.png", "Page.png page.png.png"},
		{0, "Box/a.png box/a.png", "Box/a.png box/a.png.png"},
		{0, "cafe\u0301.png caf\u00e9.png", "cafe\u0301.png caf\u00e9.png.png"},
		{0, "fax.001 fax.002", "fax.001.png fax.002.png"},
		{imageio.TIFF, "a.png a.tif b.tiff c.jpg", "a.png.tif a.tif b.tiff c.tif"},
		{imageio.PBM, "a.pgm b.pbm", "a.pbm b.pbm"},
	} {
		var got []string
		for _, task := range Name(strings.Fields(test.inputs), test.format, always) {
			got = append(got, task.Output)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %s", test.inputs, got, test.want)
		}
	}
}

func TestNoTwoOutputsShareAName(t *testing.T) {
	name := rapid.StringMatching(`[aA](-p{1,2}00[12])?(\.(png|PNG|jpg|tif|pbm)){0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		inputs := rapid.SliceOfDistinct(name, rapid.ID).Draw(t, "inputs")
		format := rapid.SampledFrom([]imageio.Format{0, imageio.PNG, imageio.TIFF}).Draw(t, "format")
		var outputs []string
		for _, task := range Name(inputs, format, always) {
			for _, name := range task.Files(rapid.IntRange(1, 2).Draw(t, "pages")) {
				outputs = append(outputs, Fold(name))
			}
		}
		slices.Sort(outputs)
		if len(slices.Compact(slices.Clone(outputs))) != len(outputs) {
			t.Fatalf("%q give %q", inputs, outputs)
		}
	})
}

func TestPagesSortInOrder(t *testing.T) {
	names := Task{"fax.tif", "fax.png", pageInfix}.Files(1200)
	if names[0] != "fax-p0001.png" || !slices.IsSorted(names) {
		t.Errorf("pages start at %s; sorted: %v", names[0], slices.IsSorted(names))
	}
}
