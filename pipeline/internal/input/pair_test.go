package input

import (
	"strings"
	"testing"
)

func TestPairing(t *testing.T) {
	for _, test := range []struct{ lead, other, want string }{
		{"a.png b.png", "b.png c.png", "- b.png"},
		{"a.jpg a.png", "a.jpg.png a.png", "a.jpg.png a.png"},
		{"a.jpg a.png", "a.jpg.tif a.png.tif", "a.jpg.tif a.png.tif"},
		{"a.jpg a.png", "a.png", "- a.png"},
		{"a.png", "A.bmp", "A.bmp"},
		{"a.png", "a.bmp a.gif", "-"},
		{"x/a.png y/a.png", "x/a.bmp y/a.gif", "x/a.bmp y/a.gif"},
		{"x/a.png y/b.png", "a.bmp b.bmp", "a.bmp b.bmp"},
		{"x/a.png y/a.png", "a.png", "- -"},
		{"fax.tif", "fax-p001.png fax-p002.png", "fax-p001.png+fax-p002.png"},
	} {
		var got []string
		for _, names := range pair(&Folder{Images: strings.Fields(test.lead)}, &Folder{Images: strings.Fields(test.other)}).partners {
			got = append(got, max(strings.Join(names, "+"), "-"))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s with %s: got %q, want %s", test.lead, test.other, got, test.want)
		}
	}
}
