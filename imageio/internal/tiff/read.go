package tiff

import (
	"errors"
	"fmt"
	"image"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Bits of the subfile type.
const (
	reducedCopy      = 1
	transparencyMask = 4
)

const maxPages = 100_000

// Read describes the pages of a TIFF file, leaving out thumbnails and masks.
func Read(src *raster.Source) ([]raster.Page, error) {
	f, offset, err := open(src)
	if err != nil {
		return nil, err
	}
	var pages []raster.Page
	var reduced []bool
	var largest int64
	for seen := map[int64]bool{}; offset != 0 && !seen[offset]; {
		if len(seen) == maxPages {
			return nil, fmt.Errorf("%w: it has over %d pages; split it with `tiffsplit`", raster.ErrTooLarge, maxPages)
		}
		seen[offset] = true
		d, err := f.directory(offset)
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", len(pages)+1, err)
		}
		if offset, err = d.next(); err != nil {
			return nil, fmt.Errorf("after page %d: %w", len(pages)+1, err)
		}
		kind := d.value(tagSubfileType, 0)
		preview := kind&reducedCopy != 0 && d.entry(tagSubDirectories) != nil
		if d.entry(tagDNGVersion) != nil || d.entry(tagCanonRaw) != nil || preview {
			return nil, fmt.Errorf("%w: a camera's raw file; develop it with `dcraw -T FILE`", raster.ErrUnsupported)
		}
		if kind&transparencyMask == 0 {
			page := d.page()
			pages, reduced = append(pages, page), append(reduced, kind&reducedCopy != 0)
			largest = max(largest, raster.Area(page.Size))
		}
	}
	if pages == nil {
		return nil, errors.New("it has no pages")
	}
	kept := pages[:0]
	for i, page := range pages {
		// The flag alone is not trusted with a page.
		if !reduced[i] || raster.Area(page.Size) >= largest/2 {
			kept = append(kept, page)
		}
	}
	return kept, nil
}

func (d *directory) page() raster.Page {
	size := image.Pt(d.value(tagWidth, 0), d.value(tagHeight, 0))
	page := raster.Page{Size: size, Decode: d.decode}
	// A page whose samples cannot be read costs nothing: decode fails at once.
	switch s, err := d.samples(); {
	case err != nil:
	case s.Depth == 1 && s.Samples == 1:
		page.Bilevel, page.Memory = true, raster.PackedBytes(size)+d.blockMemory(size, s)
	default:
		page.Colourless, page.Memory = s.Colourless(), s.Memory(size)+d.blockMemory(size, s)
	}
	var metadata Metadata
	metadata.addDirectory(d)
	if metadata.exif == 0 {
		packet, _, _ := d.field(tagXMP, 64<<10)
		metadata.AddXMP(packet)
	}
	metadata.Describe(&page)
	return page
}
