package tiff

import (
	"bytes"
	"cmp"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Values of the resolution unit field.
const (
	noUnit        = 1
	perInch       = 2
	perCentimetre = 3
)

// textTags are the tags of the fields of raster.Metadata, in order.
var textTags = [...]tag{tagDocumentName, tagDescription, tagDateTime, tagArtist, tagCopyright}

// maxText is the most that is read of one text field.
const maxText = 1 << 20

// Metadata gathers orientation, resolution and text from the places where a file
// may store them. What cannot be parsed is passed over, as viewers do.
type Metadata struct {
	// These are from the format's own fields, and outrank EXIF's.
	Resolution, Aspect raster.Resolution
	Text               raster.Metadata

	exifResolution, exifAspect raster.Resolution
	exif, xmp                  raster.Orientation
	directory                  *directory // its text is read only when asked for
}

// AddEXIF takes in a block of EXIF, with or without JPEG's prefix.
func (m *Metadata) AddEXIF(data []byte) {
	f, first, err := open(raster.InMemory(bytes.TrimPrefix(data, []byte("Exif\x00\x00"))))
	if err != nil {
		return
	}
	if d, err := f.directory(first); err == nil {
		m.addDirectory(d)
	}
}

func (m *Metadata) addDirectory(d *directory) {
	m.directory = d
	// A tag of 0 says upright, and still outranks XMP.
	if orientation := d.value(tagOrientation, -1); orientation >= 0 && m.exif == 0 {
		m.exif = raster.Orientation(max(orientation, 1))
	}
	x := d.ratio(tagXResolution)
	y := cmp.Or(d.ratio(tagYResolution), x)
	switch d.value(tagResolutionUnit, perInch) {
	case noUnit:
		m.exifAspect = raster.Resolution{X: x, Y: y}
	case perInch:
		m.exifResolution = raster.Resolution{X: x, Y: y}
	case perCentimetre:
		// Rounded, so that 118.11 to the centimetre is 300.
		m.exifResolution = raster.Resolution{X: math.Round(x*254) / 100, Y: math.Round(y*254) / 100}
	}
}

// AddXMP takes in an XMP packet, where the orientation is an attribute or an
// element.
func (m *Metadata) AddXMP(packet []byte) {
	_, rest, _ := bytes.Cut(packet, []byte("tiff:Orientation"))
	if rest = bytes.TrimLeft(rest, "=>\"' \t\r\n"); len(rest) > 0 && '1' <= rest[0] && rest[0] <= '8' {
		m.xmp = raster.Orientation(rest[0] - '0')
	}
}

// Describe sets the page's orientation, resolution and text.
func (m *Metadata) Describe(page *raster.Page) {
	page.Orientation = cmp.Or(m.exif, m.xmp)
	page.Resolution = cmp.Or(m.Resolution, m.exifResolution)
	page.Aspect = cmp.Or(m.Aspect, m.exifAspect)
	page.Metadata = m.text
}

func (m *Metadata) text() raster.Metadata {
	text := m.Text
	for i, field := range text.Fields() {
		if *field == "" && m.directory != nil {
			stored, _, _ := m.directory.field(textTags[i], maxText)
			*field = raster.Text(stored)
		}
	}
	return text
}
