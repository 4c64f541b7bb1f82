package bmp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color/palette"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/jsummers/gobmp"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// files returns a picture at 1, 4, 8 and 24 bits, and the last of them top down.
func files(tb testing.TB) (all [][]byte) {
	bounds, random := image.Rect(0, 0, 13, 3), rand.New(rand.NewPCG(1, 1))
	var pictures []image.Image
	for _, colours := range []int{2, 16, 200} {
		picture := image.NewPaletted(bounds, palette.Plan9[:colours])
		for i := range picture.Pix {
			picture.Pix[i] = uint8(random.IntN(colours))
		}
		pictures = append(pictures, picture)
	}
	colour := image.NewRGBA(bounds)
	for i := range colour.Pix {
		colour.Pix[i] = uint8(random.Uint32() | uint32(i%4/3*255))
	}
	var options gobmp.EncoderOptions
	options.SetDensity(11811, 3858)
	for _, picture := range append(pictures, colour) {
		var file bytes.Buffer
		if err := gobmp.EncodeWithOptions(&file, picture, &options); err != nil {
			tb.Fatal(err)
		}
		all = append(all, file.Bytes())
	}
	topDown := bytes.Clone(all[len(all)-1])
	copy(topDown[atHeight:], "\xfd\xff\xff\xff")
	return append(all, topDown)
}

func TestReadAgreesWithLibrary(t *testing.T) {
	for i, file := range files(t) {
		want, err := gobmp.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		page, got := pagetest.Decode(t, Read, file)
		if !bytes.Equal(got.Pix, raster.FromImage(want).Grey.Pix) ||
			page.Resolution != (raster.Resolution{X: 300, Y: 98}) {
			t.Errorf("file %d: got %v at %v, want %v at 300x98",
				i, got.Pix, page.Resolution, raster.FromImage(want).Grey.Pix)
		}
	}
}

func TestCutRunLengthsAreRefused(t *testing.T) {
	for file, compression := range map[int]byte{1: 2, 2: 1} { // 4 and 8 bits
		head := files(t)[file]
		head = head[:binary.LittleEndian.Uint32(head[atPixelOffset:])]
		head[atCompression] = compression
		whole := []byte(string(head) + "\x0d\x01\x00\x00\x0d\x01\x00\x00\x0d\x01")
		for n := len(head); n <= len(whole); n++ {
			pages, err := Read(raster.InMemory(whole[:n]))
			if err == nil {
				_, err = pages[0].Decode()
			}
			if errors.Is(err, io.ErrUnexpectedEOF) != (n < len(whole)) {
				t.Errorf("compression %d, %d of %d bytes: got error %v", compression, n, len(whole), err)
			}
		}
	}
}

func FuzzRead(f *testing.F) { pagetest.Fuzz(f, Read, files(f)...) }
