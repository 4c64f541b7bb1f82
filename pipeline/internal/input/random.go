package input

import (
	"bytes"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// Random returns a folder of random patterns that is on no disk. Each pixel is ink
// by the toss of a coin, which the seed and the trial fix. Trials count from 1.
func Random(size image.Point, count int, seed uint64, trial int) *Folder {
	f := &Folder{Given: "the random patterns", Images: make([]string, count)}
	for i := range f.Images {
		f.Images[i] = output.NewSeries("random.png", "-").File(i+1, count)
	}
	f.generate = func(name string) ([]byte, error) {
		p := noise.Add(hopfield.NewPattern(size.X, size.Y), noise.Flip, 0.5, SeedFor(seed, "random", name, 0, trial))
		var file bytes.Buffer
		err := imageio.Encode(&file, imageio.PBM, imageio.Page{Pattern: p})
		return file.Bytes(), err
	}
	return f
}
