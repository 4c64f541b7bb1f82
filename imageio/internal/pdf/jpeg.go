package pdf

import (
	"errors"

	"github.com/hopdenoise/hopdenoise/imageio/internal/dct"
	"github.com/hopdenoise/hopdenoise/imageio/internal/jpeg"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// chooseJPEGDecoder reads a JPEG's frame header. Viewers of PDF ignore its
// metadata, EXIF's orientation included.
func (p *picture) chooseJPEGDecoder() error {
	src, err := p.file.Source(p.stream, p.general)
	if err != nil {
		return err
	}
	var s dct.Segment
	for !s.IsFrame() {
		if s, err = dct.NextSegment(src, s.End); err != nil {
			return err
		}
	}
	frame, err := dct.ParseFrame(s)
	if errors.Is(err, raster.ErrUnsupported) {
		return errUnreadable("an uncommon kind of JPEG")
	} else if err != nil {
		return err
	}
	if frame.Size.Y != p.size.Y { // a sheet feeder gives the true height after the pixels
		if pages, err := jpeg.Read(src); err == nil {
			frame.Size = pages[0].Size
		}
	}
	if frame.Size != p.size {
		return errUnreadable("a JPEG that is not of its stated size")
	}
	// Some programs call every JPEG RGB, or every one grey.
	if p.space != nil && p.space.palette == nil && p.ranges == nil {
		p.space = deviceSpace(frame.Components())
	}
	if p.depth = 8; p.space == nil || p.space.components() != frame.Components() {
		return nil
	}
	p.decode, p.memory = p.decodeSamples, 2*src.Size()+frame.Memory()+p.layout().Memory(p.size)
	if model := p.layout().Model; p.ranges == nil && p.codec.Int("ColorTransform", 1) == 1 &&
		(model == raster.Grey || model == raster.RGB) {
		p.decode = p.decodeJPEGFile
	}
	return nil
}

// decodeJPEGFile decodes a JPEG that means the same as it would in a file of its
// own, which spares the conversion to RGB and back.
func (p *picture) decodeJPEGFile() (raster.Pixels, error) {
	data, err := p.file.ReadAll(p.stream, p.general)
	if err != nil {
		return raster.Pixels{}, err
	}
	pages, err := jpeg.Read(raster.InMemory(data))
	if err != nil {
		return raster.Pixels{}, err
	}
	if pages[0].Size != p.size {
		return raster.Pixels{}, errJPEGFrame
	}
	return pages[0].Decode()
}

var errJPEGFrame = errors.New("its JPEG data disagrees with its own header")

// readJPEGRows is readRows for a JPEG.
func (p *picture) readJPEGRows(use func(y int, row []byte)) error {
	data, err := p.file.ReadAll(p.stream, p.general)
	if err != nil {
		return err
	}
	m, err := new(dct.Decoder).Decode(data, p.size.Y)
	if err != nil {
		return err
	}
	components := p.space.components()
	if m == nil || m.Size != p.size || len(m.Planes) != components {
		return errJPEGFrame
	}
	// Adobe's marker overrides the filter's parameter.
	transformed := m.IsYCbCr()
	if stated := p.codec.Int("ColorTransform", -1); stated >= 0 && !m.Markers.Adobe {
		transformed = stated == 1 && components >= 3
	}
	row := make([]byte, p.size.X*components)
	for y := range p.size.Y {
		if m.Row(row, y); transformed {
			dct.ToRGB(row, components)
		}
		// YCCK holds the complements of cyan, magenta and yellow.
		for i := 0; transformed && components == 4 && i < len(row); i += 4 {
			row[i], row[i+1], row[i+2] = ^row[i], ^row[i+1], ^row[i+2]
		}
		use(y, row)
	}
	return nil
}
