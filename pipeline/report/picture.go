package report

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/original"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// Sizes in pixels.
const (
	// maxTileSide admits A4 at 600 dpi. Of a larger image, the part around the focus is kept in full.
	maxTileSide = 7168
	// overviewSide is the most that the longer side of an overview has, at full detail.
	overviewSide = 512
	// At full detail, at least this much is kept at 1:1 around each spot, and at most twice as much each way.
	spotWidth, spotHeight = 320, 192
	// losslessPixels is the area of the largest image whose tones are kept exactly.
	losslessPixels = 128 * 128
)

// JPEG qualities, for the tones of a full picture and of a reduced one.
const fullQuality, reducedQuality = 80, 50

// Images are the versions of one page, all of one size.
type Images struct {
	// Clean is the page as it should be, and may be nil.
	Clean *hopfield.Pattern
	// Noisy is the page that was restored, and may be nil.
	Noisy *hopfield.Pattern
	// Tones, if set, is the page that was restored as it came, in greys. It is shown in place of Noisy.
	Tones    *image.Gray
	Restored *hopfield.Pattern
	// Resolution gives the page its proportions, where its axes differ.
	Resolution imageio.Resolution
}

// A picture is the images of one row, as picture.js reads them.
type picture struct {
	Size image.Point `json:"size"`
	// Shape is Size in the page's true proportions.
	Shape image.Point `json:"shape"`
	// Layers names the patterns that each tile holds. The first is the restored one.
	Layers []string `json:"layers"`
	// Focus is where to look first.
	Focus image.Point `json:"focus"`
	Tiles []tile      `json:"tiles"`
	// Overview shows the whole page, unless one tile does.
	Overview *overview `json:"overview,omitempty"`
}

// A tile is a part of a page at 1:1.
type tile struct {
	Area image.Rectangle `json:"area"`
	// Bits is a zlib stream of each layer's words, little-endian. Each layer after the
	// first is stored as its difference from the first.
	Bits []byte `json:"bits"`
	// Tones is a JPEG or PNG file.
	Tones []byte `json:"tones,omitempty"`
}

// An overview is a page with one pixel for each square whose side is Shrink.
type overview struct {
	Shrink int `json:"shrink"`
	// Levels is a zlib stream with a plane for each layer after the first, and in it a byte for each
	// square. From the lowest, two bits each tell the share of ink that the first layer removed,
	// added and kept: 0, 1/9, 4/9 or 1.
	Levels []byte `json:"levels"`
	Tones  []byte `json:"tones,omitempty"`
}

// A subject is a page from which pictures are made.
type subject struct {
	blank  picture // with no tiles
	layers []*hopfield.Pattern
	tones  *image.Gray
	spots  []image.Rectangle // at least one
}

func newSubject(images Images, spots []image.Rectangle) subject {
	restored, noisy, size := images.Restored, images.Noisy, images.Restored.Size()
	switch {
	case images.Tones != nil:
		noisy = original.Ink(images.Tones, restored)
	case noisy == nil && images.Clean == nil:
		noisy = restored
	}
	if len(spots) == 0 {
		changes := hotspot.New(size)
		changes.Add(cmp.Or(images.Clean, noisy), restored)
		spots = []image.Rectangle{changes.Take(image.Pt(spotWidth, spotHeight))}
	}
	s := subject{tones: images.Tones, spots: spots}
	s.blank = picture{
		Size: size, Shape: original.Proportioned(size, images.Resolution), Focus: hotspot.Middle(spots[0]),
	}
	for i, layer := range []*hopfield.Pattern{restored, noisy, images.Clean} {
		if layer != nil {
			s.layers = append(s.layers, layer)
			s.blank.Layers = append(s.blank.Layers, [...]string{"restored", "noisy", "clean"}[i])
		}
	}
	return s
}

// full returns the picture that has the whole page at 1:1, or as much as a browser can be asked to hold.
func (s subject) full() []byte {
	return s.encode(1, fullQuality, hotspot.Around(s.blank.Focus, image.Pt(maxTileSide, maxTileSide), s.blank.Size))
}

// reduced returns the picture that has only the spots at 1:1, with as much detail as fits in [pictureBytes].
func (s subject) reduced() []byte {
	const leastDetail = 0.1
	for detail := 1.0; ; {
		text := s.encode(detail, reducedQuality)
		if len(text) <= pictureBytes || detail <= leastDetail {
			return text
		}
		// The bytes go with the area, and the margin saves a third try.
		detail = max(0.92*detail*math.Sqrt(pictureBytes/float64(len(text))), leastDetail)
	}
}

// encode returns a picture in JSON that holds the given areas and the spots at 1:1, and the rest in an
// overview. Detail, up to 1, scales the overview and what is kept around a spot.
func (s subject) encode(detail float64, quality int, areas ...image.Rectangle) []byte {
	p, least := s.blank, image.Pt(int(detail*spotWidth), int(detail*spotHeight))
	for _, spot := range s.spots {
		size := image.Pt(min(max(spot.Dx(), least.X), 2*least.X), min(max(spot.Dy(), least.Y), 2*least.Y))
		if !slices.ContainsFunc(areas, spot.In) {
			areas = append(areas, hotspot.Around(hotspot.Middle(spot), size, p.Size))
		}
	}
	for _, area := range areas {
		p.Tiles = append(p.Tiles, s.tile(area, quality))
	}
	if areas[0].Size() != p.Size {
		p.Overview = s.overview(int(detail * overviewSide))
	}
	text, _ := json.Marshal(p) // has nothing that JSON refuses
	return text
}

func (s subject) tile(area image.Rectangle, quality int) tile {
	first := s.layers[0].Crop(area).Words()
	raw := make([]byte, 0, 8*len(first)*len(s.layers))
	for _, word := range first {
		raw = binary.LittleEndian.AppendUint64(raw, word)
	}
	for _, layer := range s.layers[1:] {
		for i, word := range layer.Crop(area).Words() {
			raw = binary.LittleEndian.AppendUint64(raw, word^first[i])
		}
	}
	t := tile{Area: area, Bits: deflate(raw)}
	if s.tones != nil {
		t.Tones = s.encodeTones(original.Crop(s.tones, area), quality)
	}
	return t
}

func (s subject) overview(side int) *overview {
	shrunk := paint.Shrunk(s.blank.Size, side)
	o := &overview{Shrink: max(shrunk.X, shrunk.Y)}
	var levels []byte
	for _, layer := range s.layers[1:] {
		for _, boxes := range paint.Boxes(layer, s.layers[0], o.Shrink) {
			for _, b := range boxes {
				level := func(count int) int { return int(3*math.Sqrt(float64(count)/float64(b.Area)) + 0.5) }
				// A single changed pixel is enough to tint its square.
				removed, added := max(level(b.Removed), min(b.Removed, 1)), max(level(b.Added), min(b.Added, 1))
				levels = append(levels, byte(removed|added<<2|level(b.Kept)<<4))
			}
		}
	}
	o.Levels = deflate(levels)
	if s.tones != nil {
		o.Tones = s.encodeTones(original.Resize(s.tones, paint.Shrunk(s.blank.Size, o.Shrink)), reducedQuality)
	}
	return o
}

// Writing to memory cannot fail, so encodeTones and deflate have no errors to return.

func (s subject) encodeTones(tones *image.Gray, quality int) []byte {
	var file bytes.Buffer
	if s.layers[0].Len() <= losslessPixels {
		_ = png.Encode(&file, tones)
	} else {
		_ = jpeg.Encode(&file, tones, &jpeg.Options{Quality: quality})
	}
	return file.Bytes()
}

var compressors = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func deflate(raw []byte) []byte {
	var packed bytes.Buffer
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	_, _ = compressor.Write(raw)
	_ = compressor.Close()
	return packed.Bytes()
}
