package damage

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// Capture returns light, which it changes, as a scanner saves it: with a sensor's
// grain in proportion to contrast, and often as JPEG.
func Capture(sampler texture.Sampler, light texture.Field, contrast float32) *image.Gray {
	grain := sampler.LogBetween(0.004, 0.06)
	if sampler.Chance(0.05) { // a camera in poor light
		grain = sampler.Between(0.06, 0.17)
	}
	light.AddGrain(sampler.Rand, grain*float64(contrast), sampler.LogBetween(0.7, 2))
	if sampler.Chance(0.4) {
		return light.Gray()
	}
	return Compress(light.Gray(), 45+sampler.IntN(51))
}

// Compress returns g after a round trip through JPEG.
func Compress(g *image.Gray, quality int) *image.Gray {
	var file bytes.Buffer
	if jpeg.Encode(&file, g, &jpeg.Options{Quality: quality}) != nil {
		return g // too large for JPEG
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		panic("damage: " + err.Error())
	}
	return decoded.(*image.Gray)
}
