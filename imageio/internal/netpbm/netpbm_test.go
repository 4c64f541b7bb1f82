package netpbm

import (
	"bytes"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Each file is black, white, black.
var files = map[string]string{
	"plain":             "P1\n3 1\n1 0 1\n",
	"without spaces":    "P1 3 1 101",
	"from Notepad":      "\xef\xbb\xbfP1\r\n# note\r\n3 1\r\n1\t0 1 \r\n\r\n",
	"from an old Mac":   "P1\r# note\r3 1\r101\r",
	"comments anywhere": "P2#a\n3#b\n1 9 0 #c\n9 0 # end",
	"plain 16-bit":      "P2 3 1 1000 0 1000 0",
	"plain colour":      "P3 3 1 1 0 0 0 1 1 1 0 0 0",
	"raw":               "P4\n3 1\n\xbf",
	"raw after CRLF":    "P5\r\n3 1\r\n255\r\n\x00\xff\x00",
	"raw 16-bit":        "P5 3 1 4095\n\x00\x00\x0f\xff\x00\x00",
	"raw colour":        "P6 3 1 15\n\x00\x00\x00\x0f\x0f\x0f\x00\x00\x00",
	"PAM with alpha": "P7\nWIDTH 3\nHEIGHT 1\nDEPTH 2\nMAXVAL 1\nTUPLTYPE " +
		"BLACKANDWHITE_ALPHA\nENDHDR\n\x00\x01\x00\x00\x00\x01",
	"two images": "P4 3 1\n\xa0P1 1 1 0",
}

func TestRead(t *testing.T) {
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			if _, got := pagetest.Decode(t, Read, []byte(file)); !Sniff([]byte(file)) ||
				!bytes.Equal(got.Pix, []byte{0, 255, 0}) {
				t.Errorf("not recognized, or read as %v", got.Pix)
			}
		})
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"P1 2 1 1 2":       `"2" at byte 10`,
		"P1 2 1 1 0 1":     "more pixels",
		"P2 2 1 9 1,2":     `"1,2"`,
		"P2 2 1 9 1 10":    "above its maximum",
		"P5 1 1 0\n\x00":   "maximum value is 0",
		"P5 2 2 255\n\x00": "EOF",
	} {
		if _, err := Read(raster.InMemory([]byte(file))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", file, err, want)
		}
	}
}

func TestAgreesWithNetpbm(t *testing.T) {
	want := pagetest.Random(77, 9, 0.3)
	plain := pagetest.Run(t, pagetest.Encode(t, NewEncoder, want), "pamtopnm", "-plain")
	if _, got := pagetest.Decode(t, Read, plain); !bytes.Equal(got.Pix, pagetest.Grey(want).Pix) {
		t.Error("pixels differ")
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range files {
		f.Add([]byte(file))
	}
	pagetest.Fuzz(f, Read)
}
