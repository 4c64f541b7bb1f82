package local

import (
	"errors"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/measure"
)

var (
	errNoPage    = errors.New("local: the page is nil")
	errNoNetwork = errors.New("local: the network is nil")
)

// A Region is a rectangle of a page, and the flips in it.
type Region struct {
	Bounds image.Rectangle
	Noise  Noise
}

// Measure finds the flips on a page from the page alone. It returns disjoint regions, from the top
// down: none for a clean page, one for an evenly flipped page or a band, and several for a patch of
// another shape. Dithering, halftones, dotted lines, shading and clumps of dirt are not flips.
func Measure(page *hopfield.Pattern) ([]Region, error) {
	if page == nil {
		return nil, errNoPage
	}
	return findRegions(page), nil
}

func findRegions(page *hopfield.Pattern) (regions []Region) {
	for _, r := range measure.Regions(page) {
		regions = append(regions, Region{r.Bounds, Noise{InkAdded: r.Rates[0], InkLost: r.Rates[1]}})
	}
	return regions
}

// meanNoise returns the mean of the regions' noise, weighted by their pixels, and how many those are.
func meanNoise(regions []Region) (mean Noise, pixels int) {
	for _, r := range regions {
		size := r.Bounds.Dx() * r.Bounds.Dy()
		pixels += size
		// A running mean is exact when the rates are all the same.
		share := float64(size) / float64(pixels)
		mean.InkAdded += float64(share * (r.Noise.InkAdded - mean.InkAdded))
		mean.InkLost += float64(share * (r.Noise.InkLost - mean.InkLost))
	}
	return mean, pixels
}

// A patch is the unit of work: the part of one tile that has one kind and level of noise.
type patch struct {
	noise  Noise
	areas  []image.Rectangle
	bounds image.Rectangle // holds the areas, and starts at multiples of guardSide
}

// cutIntoPatches returns the patches of each tile that has any.
func cutIntoPatches(regions []Region) (byTile [][]patch) {
	const width, height = 2 * tileWidth, 2 * tileHeight
	index := map[image.Point]int{}
	for _, r := range regions {
		for y := r.Bounds.Min.Y / height * height; y < r.Bounds.Max.Y; y += height {
			for x := r.Bounds.Min.X / width * width; x < r.Bounds.Max.X; x += width {
				i, ok := index[image.Pt(x, y)]
				if !ok {
					i, index[image.Pt(x, y)], byTile = len(byTile), len(byTile), append(byTile, nil)
				}
				byTile[i] = addArea(byTile[i], r.Bounds.Intersect(image.Rect(x, y, x+width, y+height)), r.Noise)
			}
		}
	}
	return byTile
}

func addArea(patches []patch, area image.Rectangle, noise Noise) []patch {
	bounds := image.Rectangle{area.Min.Div(guardSide).Mul(guardSide), area.Max}
	for i, p := range patches {
		if p.noise == noise {
			patches[i] = patch{noise, append(p.areas, area), p.bounds.Union(bounds)}
			return patches
		}
	}
	return append(patches, patch{noise, []image.Rectangle{area}, bounds})
}
