package original

import (
	"image"
	"math"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// maxStretch is past any fax mode. A resolution that asks for more is taken to be wrong.
const maxStretch = 8

// Proportioned returns the size at which a page has its true proportions on a screen.
// The axis of lower resolution is enlarged, so that no pixel is lost.
func Proportioned(size image.Point, r imageio.Resolution) image.Point {
	switch ratio := r.X / r.Y; {
	case 1 < ratio && ratio <= maxStretch:
		size.Y = int(math.Round(float64(size.Y) * ratio))
	case 1.0/maxStretch <= ratio && ratio < 1:
		size.X = int(math.Round(float64(size.X) / ratio))
	}
	return size
}

// Resize returns tones at another size: by the mean of each area where that is
// smaller, and without blur where it is larger. At the same size it returns tones itself.
func Resize(tones *image.Gray, size image.Point) *image.Gray {
	if size == tones.Rect.Size() {
		return tones
	}
	resized, grey := imaging.Resize(tones, size.X, size.Y, imaging.Box), image.NewGray(image.Rectangle{Max: size})
	for i := range grey.Pix {
		grey.Pix[i] = resized.Pix[4*i]
	}
	return grey
}

// Crop returns the part of tones that lies in area, which counts from its corner. The two share pixels.
func Crop(tones *image.Gray, area image.Rectangle) *image.Gray {
	return tones.SubImage(area.Add(tones.Rect.Min)).(*image.Gray)
}
