package layered

import (
	"image"

	"github.com/disintegration/imaging"
)

// enlarge returns g at scale times its size. It works in bands, since imaging returns four bytes for each pixel.
func enlarge(g *image.Gray, scale int) *image.Gray {
	const bandRows, lanczosReach = 64, 3
	large := image.NewGray(image.Rectangle{Max: g.Rect.Max.Mul(scale)})
	for top := 0; top < g.Rect.Max.Y; top += bandRows {
		band := image.Rect(0, top, g.Rect.Max.X, top+bandRows).Intersect(g.Rect)
		read := band.Inset(-lanczosReach).Intersect(g.Rect)
		resized := imaging.Resize(g.SubImage(read), scale*read.Dx(), scale*read.Dy(), imaging.Lanczos)
		from := resized.Pix[scale*(top-read.Min.Y)*resized.Stride:]
		to := large.Pix[scale*top*large.Stride:][:scale*band.Dy()*large.Stride]
		for i := range to {
			to[i] = from[4*i]
		}
	}
	return large
}
