package tiff

import (
	"fmt"
	"io"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func (d *directory) decode() (raster.Pixels, error) {
	s, err := d.samples()
	if err != nil {
		return raster.Pixels{}, err
	}
	b, err := d.blocks(s.planes)
	if err != nil {
		return raster.Pixels{}, err
	}
	if d.isJPEG() {
		if err := b.startJPEG(s); err != nil {
			return raster.Pixels{}, err
		}
	}
	if s.Depth != 1 || s.Samples != 1 {
		return b.readTones(s)
	}
	p := hopfield.NewPattern(b.page.X, b.page.Y)
	damaged, err := b.readBits(p)
	pixels := s.Bilevel(p)
	pixels.DamagedRows = damaged
	return pixels, err
}

// readBits fills p and returns the number of fax rows that it had to patch.
func (b *blocks) readBits(p *hopfield.Pattern) (damaged int, err error) {
	words, row := make([]uint64, packed.Words(b.block.X)), make([]byte, raster.RowBytes(b.block.X))
	var decoder *fax.Decoder
	if coding, ok := b.faxCoding(); ok {
		decoder = fax.NewDecoder(coding, b.block.X)
	}
	for i := range b.count {
		r := b.bounds(i)
		if decoder != nil {
			err = b.readFax(p, i, decoder, words)
			damaged = decoder.Damaged()
		} else {
			err = b.expand(i, func(rows io.Reader) error {
				for y := r.Min.Y; y < r.Max.Y; y++ {
					if _, err := io.ReadFull(rows, row); err != nil {
						return err
					}
					raster.PackRow(words, row)
					place(p.Row(y), words, r.Min.X, r.Dx())
				}
				return nil
			})
		}
		if err != nil {
			return 0, err
		}
	}
	if 10*damaged > b.page.Y {
		return 0, fmt.Errorf("%d of its %d rows are garbled or missing", damaged, b.page.Y)
	}
	return damaged, nil
}

func (b *blocks) faxCoding() (coding fax.Coding, ok bool) {
	switch {
	case b.compression == faxRuns:
		return fax.Runs, true
	case b.compression == faxGroup3 && b.value(tagT4Options, 0)&1 == 0:
		return fax.Group3, true
	case b.compression == faxGroup3:
		return fax.Group3TwoD, true
	}
	return fax.Group4, b.compression == faxGroup4
}

func (b *blocks) readFax(p *hopfield.Pattern, i int, decoder *fax.Decoder, words []uint64) error {
	data, err := b.stored(i)
	if err != nil {
		return err
	}
	decoder.Reset(data)
	for r, y := b.bounds(i), b.bounds(i).Min.Y; y < r.Max.Y; y++ {
		if err := decoder.ReadRow(words); err != nil {
			return fmt.Errorf("row %d: %w", y+1, err)
		}
		place(p.Row(y), words, r.Min.X, r.Dx())
	}
	return nil
}

// place ORs the first width bits of src into dst, starting at bit x. It clears the rest of their last word in src.
func place(dst, src []uint64, x, width int) {
	src = src[:packed.Words(width)]
	src[len(src)-1] &= packed.Span(0, width-64*(len(src)-1))
	packed.Or(dst, src, x)
}

func (b *blocks) readTones(s *samples) (raster.Pixels, error) {
	perPixel, layout := s.Samples/s.planes, s.Layout
	unpack := s.planes > 1 // planes are interleaved as bytes
	if unpack {
		layout.Depth = 8
	}
	canvas := raster.NewCanvas(b.page, layout)
	stored := make([]byte, raster.RowBytes(b.block.X*perPixel*s.Depth))
	spare, pixels := make([]byte, b.block.X*perPixel), make([]byte, b.block.X*s.Samples)
	for i := range b.count {
		r := b.bounds(i)
		err := b.expandPlanes(i, s.planes, nil, func(planes []io.Reader) error {
			for y := r.Min.Y; y < r.Max.Y; y++ {
				row := stored
				for plane, rows := range planes {
					if _, err := io.ReadFull(rows, stored); err != nil {
						return err
					}
					if b.restore(stored, s, perPixel); unpack {
						row = pixels
						for x, value := range s.Unpack(spare, stored) {
							pixels[x*s.planes+plane] = value
						}
					}
				}
				canvas.SetRow(r.Min.X, y, row)
			}
			return nil
		})
		if err != nil {
			return raster.Pixels{}, err
		}
	}
	result := canvas.Pixels()
	result.Lossy = b.jpeg != nil
	return result, nil
}

// expandPlanes opens block i in each of n planes, and calls read with them all.
func (b *blocks) expandPlanes(i, n int, opened []io.Reader, read func([]io.Reader) error) error {
	if len(opened) == n {
		return read(opened)
	}
	return b.expand(len(opened)*b.count+i, func(rows io.Reader) error {
		return b.expandPlanes(i, n, append(opened, rows), read)
	})
}
