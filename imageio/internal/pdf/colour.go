package pdf

import (
	"image/color"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// unknownLevel stands for a colour whose grey level has not been worked out.
const unknownLevel = -1

// A colourSpace is grey, RGB, CMYK or a palette of those. Profiles and gamma are
// ignored. A nil *colourSpace is any other kind, which is left to PDFium.
type colourSpace struct {
	model   raster.Model // of the colours themselves
	palette []byte       // a colour for each index; nil if there is no palette
}

// deviceSpace returns the usual space of colours with so many components.
func deviceSpace(components int) *colourSpace {
	for _, model := range []raster.Model{raster.Grey, raster.RGB, raster.CMYK} {
		if model.Colours() == components {
			return &colourSpace{model: model}
		}
	}
	return nil
}

func readColourSpace(f *object.File, o object.Object) *colourSpace {
	parts := f.List(o)
	if len(parts) != 4 || f.Name(parts[0]) != "Indexed" {
		return readBaseSpace(f, parts)
	}
	space, table := readBaseSpace(f, f.List(parts[1])), []byte(object.As[object.String](f, parts[3]))
	if s := f.Stream(parts[3]); s != nil {
		table, _ = f.ReadAll(s, f.Filters(s)) // one that cannot be read is too short below
	}
	if space == nil {
		return nil
	}
	size := (min(f.Int(parts[2], 0), 255) + 1) * space.model.Colours()
	if size <= 0 || len(table) < size {
		return nil
	}
	space.palette = table[:size]
	return space
}

func readBaseSpace(f *object.File, parts object.Array) *colourSpace {
	if len(parts) == 0 {
		return nil
	}
	switch f.Name(parts[0]) {
	case "DeviceGray", "CalGray":
		return deviceSpace(1)
	case "DeviceRGB", "CalRGB":
		return deviceSpace(3)
	case "DeviceCMYK":
		return deviceSpace(4)
	case "ICCBased":
		profile := f.Stream(parts[len(parts)-1])
		if profile != nil && usualRanges(f.Numbers(profile.Dict["Range"]), 1) {
			return deviceSpace(f.Int(profile.Dict["N"], 0))
		}
	}
	return nil
}

// usualRanges reports whether each pair in ranges is 0 and top.
func usualRanges(ranges []float64, top float64) bool {
	for i, limit := range ranges {
		if limit != float64(i%2)*top {
			return false
		}
	}
	return true
}

// components returns the number of values that name a colour.
func (c *colourSpace) components() int {
	if c.palette != nil {
		return 1
	}
	return c.model.Colours()
}

// toByte brings a component from 0 to 1 to eight bits.
func toByte(value float64) byte { return byte(math.Round(255 * max(0, min(value, 1)))) }

// colour returns the colour that values name. There is one for each component.
func (c *colourSpace) colour(values ...float64) color.Color {
	var v [4]byte
	for i, value := range values {
		v[i] = toByte(value)
	}
	if n := c.model.Colours(); c.palette != nil {
		index := int(max(0, min(math.Round(values[0]), float64(len(c.palette)/n-1))))
		copy(v[:], c.palette[n*index:][:n])
	}
	switch c.model {
	case raster.RGB:
		return color.RGBA{v[0], v[1], v[2], 255}
	case raster.CMYK:
		return color.CMYK{v[0], v[1], v[2], v[3]}
	}
	return color.Gray{v[0]}
}

// level returns the grey level of a colour, or unknownLevel.
func (c *colourSpace) level(values []float64) int {
	if c == nil || len(values) != c.components() {
		return unknownLevel
	}
	return int(color.GrayModel.Convert(c.colour(values...)).(color.Gray).Y)
}
