package pdf

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/pdfium"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A picture is an image object. A stencil is read as black ink on white.
type picture struct {
	file    *object.File
	stream  *object.Stream
	size    image.Point
	stencil bool
	depth   int
	space   *colourSpace
	ranges  []float64       // the Decode array, if it is not the usual one
	general []object.Filter // the filters that come before the codec
	codec   object.Filter   // has no name if the samples are stored as they are

	memory int64 // the most that decode holds at once
	decode func() (raster.Pixels, error)
}

func sizeOf(f *object.File, s *object.Stream) image.Point {
	return image.Pt(f.Int(s.Dict["Width"], 0), f.Int(s.Dict["Height"], 0))
}

// masksOf returns the images that give the shape or the opacity of another.
func masksOf(f *object.File, s *object.Stream) []*object.Stream {
	masks := []*object.Stream{f.Stream(s.Dict["Mask"]), f.Stream(s.Dict["SMask"])}
	return slices.DeleteFunc(masks, func(mask *object.Stream) bool { return mask == nil })
}

// readPicture reads an image's description, and chooses its decoder.
func readPicture(f *object.File, s *object.Stream) (*picture, error) {
	p := &picture{
		file: f, stream: s, size: sizeOf(f, s), stencil: object.As[bool](f, s.Dict["ImageMask"]),
		depth: f.Int(s.Dict["BitsPerComponent"], 8), space: readColourSpace(f, s.Dict["ColorSpace"]),
		ranges: f.Numbers(s.Dict["Decode"]), general: f.Filters(s),
	}
	if last := len(p.general) - 1; last >= 0 && !p.general[last].General() {
		p.general, p.codec = p.general[:last], p.general[last]
	}
	if p.stencil {
		p.space = deviceSpace(1)
	}
	if p.stencil || p.codec.Name == "CCITTFaxDecode" || p.codec.Name == "JBIG2Decode" {
		p.depth = 1
	}
	if err := raster.CheckSize(p.size); err != nil {
		return nil, err
	}
	if s.Dict["F"] != nil || slices.ContainsFunc(p.general, func(step object.Filter) bool { return !step.General() }) {
		return nil, errUnreadable("an image that lies in another file or has an unknown filter")
	}
	if !object.ValidDepth(p.depth) && p.codec.Name != "JPXDecode" {
		return nil, fmt.Errorf("its image has %d bits in a sample", p.depth)
	}
	if p.space != nil && p.space.palette != nil && p.depth > 8 {
		return nil, errors.New("its image has a palette and more than 8 bits in a sample")
	}
	if p.space != nil && (len(p.ranges) < 2*p.space.components() || usualRanges(p.ranges, p.top())) {
		p.ranges = nil
	}
	return p, p.chooseDecoder()
}

func errUnreadable(what string) error {
	return fmt.Errorf("%w: a PDF page with %s; convert it with `pdftoppm -r 300 -png FILE page`",
		raster.ErrUnsupported, what)
}

// top returns the value for which the largest sample stands by default.
func (p *picture) top() float64 {
	if p.space.palette != nil {
		return float64(int(1)<<p.depth - 1)
	}
	return 1
}

// bilevel reports whether the image has one bit for each pixel.
func (p *picture) bilevel() bool {
	return p.depth == 1 && (p.space == nil || p.space.components() == 1)
}

// colourless reports whether the image is sure to be grey. JPEG 2000 may name a
// colour space of its own.
func (p *picture) colourless() bool {
	return p.space != nil && p.codec.Name != "JPXDecode" && p.layout().Colourless()
}

func (p *picture) chooseDecoder() error {
	stored := 2 * p.stream.Len()
	p.decode, p.memory = p.decodeWithPDFium, pdfium.Memory(p.work(), p.size, p.stream.Len())
	switch p.codec.Name {
	case "":
		if p.space != nil && p.bilevel() {
			p.decode, p.memory = p.decodeBits, stored+raster.PackedBytes(p.size)
		} else if p.space != nil {
			p.decode, p.memory = p.decodeSamples, stored+p.layout().Memory(p.size)
		}
	case "CCITTFaxDecode":
		if p.space != nil && p.bilevel() {
			p.decode, p.memory = p.decodeFax, stored+raster.PackedBytes(p.size)
		}
	case "DCTDecode":
		return p.chooseJPEGDecoder()
	case "JBIG2Decode", "JPXDecode":
	default:
		return errUnreadable(fmt.Sprintf("an image in the format %q", p.codec.Name))
	}
	return nil
}

// work returns the bytes that PDFium needs to decode the image. It was measured
// at 5.2 for each sample of JPEG 2000, and at 2.9 for progressive JPEG.
func (p *picture) work() int64 {
	colours, perSample := int64(3), int64(3)
	if p.space != nil {
		colours = int64(p.space.model.Colours())
	}
	if p.codec.Name == "JPXDecode" {
		perSample = 6
	} else if p.bilevel() {
		perSample = 2
	}
	return colours * perSample * raster.Area(p.size)
}

// value returns what a sample of the given component stands for, where the
// sample is a share of the largest.
func (p *picture) value(component int, share float64) float64 {
	low, high := 0.0, p.top()
	if p.ranges != nil {
		low, high = p.ranges[2*component], p.ranges[2*component+1]
	}
	return low + float64(share*(high-low))
}

// layout describes the stored rows. For one component of up to 8 bits it takes
// in the Decode array, by way of a palette.
func (p *picture) layout() raster.Layout {
	l := raster.Layout{Model: p.space.model, Samples: p.space.components(), Depth: p.depth}
	if p.space.palette != nil || p.ranges != nil && l.Samples == 1 && p.depth <= 8 {
		l.Model = raster.Indexed
		for sample, most := 0, 1<<p.depth-1; sample <= most; sample++ {
			l.Palette = append(l.Palette, p.space.colour(p.value(0, float64(sample)/float64(most))))
		}
	}
	return l
}

// readRows calls use with each row of samples.
func (p *picture) readRows(use func(y int, row []byte)) error {
	if p.codec.Name == "DCTDecode" {
		return p.readJPEGRows(use)
	}
	r, err := p.file.Reader(p.stream, p.general)
	if err != nil {
		return err
	}
	rows, row := bufio.NewReaderSize(r, 64<<10), make([]byte, p.layout().RowBytes(p.size.X))
	for y := range p.size.Y {
		if _, err := io.ReadFull(rows, row); err != nil {
			return err
		}
		use(y, row)
	}
	// Reading on verifies a checksum. One that is missing does no harm.
	if _, err := rows.ReadByte(); errors.Is(err, zlib.ErrChecksum) {
		return err
	}
	return nil
}

func (p *picture) decodeBits() (raster.Pixels, error) {
	bits := hopfield.NewPattern(p.size.X, p.size.Y)
	err := p.readRows(func(y int, row []byte) { raster.PackRow(bits.Row(y), row) })
	bits.ClearPadding()
	return p.layout().Bilevel(bits), err
}

func (p *picture) decodeSamples() (raster.Pixels, error) {
	layout, convert := p.layout(), func(row []byte) []byte { return row }
	if p.ranges != nil && layout.Model != raster.Indexed {
		convert, layout.Depth = p.newDecoding(layout), 8
	}
	canvas := raster.NewCanvas(p.size, layout)
	err := p.readRows(func(y int, row []byte) { canvas.SetRow(0, y, convert(row)) })
	pixels := canvas.Pixels()
	pixels.Lossy = p.codec.Name == "DCTDecode"
	return pixels, err
}

// newDecoding returns a function that applies the Decode array to a stored row,
// and gives samples of 8 bits.
func (p *picture) newDecoding(stored raster.Layout) func(row []byte) []byte {
	decoded, samples := make([][256]byte, stored.Samples), make([]byte, p.size.X*stored.Samples)
	for i := range 256 * stored.Samples {
		decoded[i/256][i%256] = toByte(p.value(i/256, float64(i%256)/255))
	}
	return func(row []byte) []byte {
		for i, sample := range stored.Unpack(samples, row) {
			samples[i] = decoded[i%stored.Samples][sample]
		}
		return samples
	}
}

func (p *picture) decodeFax() (raster.Pixels, error) {
	data, err := p.file.ReadAll(p.stream, p.general)
	if err != nil {
		return raster.Pixels{}, err
	}
	columns := p.codec.Int("Columns", 1728)
	if columns < p.size.X || columns > raster.MaxSide {
		return raster.Pixels{}, fmt.Errorf("its fax data has %d columns, for an image of %d", columns, p.size.X)
	}
	// K is negative for Group 4, and positive if Group 3 may code in two dimensions.
	coding := [...]fax.Coding{fax.Group4, fax.Group3, fax.Group3TwoD}[1+cmp.Compare(p.codec.Int("K", 0), 0)]
	decoder := fax.NewDecoder(coding, columns)
	decoder.Aligned, decoder.Framed = p.codec.Parms["EncodedByteAlign"] == true, p.codec.Parms["EndOfLine"] == true
	decoder.Reset(data)
	bits, row := hopfield.NewPattern(p.size.X, p.size.Y), make([]uint64, packed.Words(columns))
	for y := range p.size.Y {
		if err := decoder.ReadRow(row); err != nil {
			return raster.Pixels{}, err
		}
		copy(bits.Row(y), row)
	}
	bits.ClearPadding()
	pixels := p.layout().Bilevel(bits)
	if p.codec.Parms["BlackIs1"] != true { // the decoder sets the bits of black runs
		pixels.Tones[0], pixels.Tones[1] = pixels.Tones[1], pixels.Tones[0]
	}
	if pixels.DamagedRows = decoder.Damaged(); 10*pixels.DamagedRows > p.size.Y {
		return raster.Pixels{}, fmt.Errorf("%d of its %d rows are garbled or missing", pixels.DamagedRows, p.size.Y)
	}
	return pixels, nil
}

// decodeWithPDFium hands PDFium a file that holds just this image.
func (p *picture) decodeWithPDFium() (raster.Pixels, error) {
	alone := *p.stream
	alone.Dict = alone.Dict.Without("Mask", "SMask", "ImageMask", "OC", "Alternates")
	if p.stencil {
		alone.Dict["ColorSpace"], alone.Dict["BitsPerComponent"] = object.Name("DeviceGray"), 1
	}
	file, err := p.file.Extract(object.Excerpt{
		Page: object.Dict{
			"MediaBox":  object.Array{0, 0, 1, 1},
			"Resources": object.Dict{"XObject": object.Dict{"Image": &alone}},
		},
		Content: "/Image Do",
	})
	if err != nil {
		return raster.Pixels{}, err
	}
	pixels, err := pdfium.Image(file, p.size, p.work())
	if err != nil || !p.bilevel() {
		pixels.Lossy = p.codec.Name == "JPXDecode" || p.codec.Name == "DCTDecode"
		return pixels, err
	}
	dark, light := slices.Min(pixels.Grey.Pix), slices.Max(pixels.Grey.Pix)
	return raster.Pixels{Bits: hopfield.Threshold(pixels.Grey, light), Tones: [2]uint8{light, dark}}, nil
}
