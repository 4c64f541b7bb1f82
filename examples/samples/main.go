// Samples draws the images in testdata/samples: clean letters, icons and a page
// of text, and scans that need cleaning. From the root of the repository:
//
//	go run ./examples/samples testdata/samples
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"git.sr.ht/~sbinet/gg"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: samples FOLDER")
	}
	if err := writeSamples(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writeSamples(root string) error {
	files, err := drawScans()
	if err != nil {
		return err
	}
	for folder, set := range map[string]map[string]*hopfield.Pattern{
		"letters": letters(),
		"icons":   drawIcons(),
		"page":    {"page": drawPage()},
		"scans":   {"dirty": drawDirty()},
	} {
		for name, pattern := range set {
			// The PNG has one bit for each pixel, because a Pattern has a two-colour palette.
			var file bytes.Buffer
			encoder := png.Encoder{CompressionLevel: png.BestCompression}
			if err := encoder.Encode(&file, pattern); err != nil {
				return err
			}
			files[folder+"/"+name+".png"] = file.Bytes()
		}
	}
	for name, data := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// letters holds two sets that the Hebb rule can store: NERO and ABC.
func letters() map[string]*hopfield.Pattern {
	return map[string]*hopfield.Pattern{
		"N": hopfield.MustParsePattern("#...#/##..#/#.#.#/#..##/#...#"),
		"E": hopfield.MustParsePattern("#####/#..../#####/#..../#####"),
		"R": hopfield.MustParsePattern("####./#...#/####./#..#./#...#"),
		"O": hopfield.MustParsePattern(".###./#...#/#...#/#...#/.###."),
		"A": hopfield.MustParsePattern(".###./#...#/#####/#...#/#...#"),
		"B": hopfield.MustParsePattern("####./#...#/####./#...#/####."),
		"C": hopfield.MustParsePattern(".####/#..../#..../#..../.####"),
	}
}

// A canvas is white paper to draw on in black.
type canvas struct{ *gg.Context }

func newCanvas(width, height int) canvas {
	c := canvas{gg.NewContext(width, height)}
	c.SetColor(color.White)
	c.Clear()
	c.SetColor(color.Black)
	return c
}

// path starts a line through the points x0, y0, x1, y1, ….
func (c canvas) path(points ...float64) {
	c.NewSubPath()
	for i := 0; i < len(points); i += 2 {
		c.LineTo(points[i], points[i+1])
	}
}

func (c canvas) line(width float64, points ...float64) {
	c.path(points...)
	c.stroke(width)
}

func (c canvas) stroke(width float64) {
	c.SetLineWidth(width)
	c.Stroke()
}

func (c canvas) polygon(points ...float64) {
	c.path(points...)
	c.Fill()
}

func (c canvas) disc(x, y, radius float64) {
	c.DrawCircle(x, y, radius)
	c.Fill()
}

func (c canvas) ring(width, x, y, radius float64) {
	c.DrawCircle(x, y, radius)
	c.stroke(width)
}

func (c canvas) box(x, y, width, height, radius float64) {
	c.DrawRoundedRectangle(x, y, width, height, radius)
	c.Fill()
}

// erase does its drawing in white.
func (c canvas) erase(draw func()) {
	c.SetColor(color.White)
	draw()
	c.SetColor(color.Black)
}

// pattern takes for ink each pixel that is about half covered or more.
func (c canvas) pattern() *hopfield.Pattern {
	const level = 140
	drawn := c.Image().(*image.RGBA)
	p := hopfield.NewPattern(c.Width(), c.Height())
	for y := range p.Height() {
		for x := range p.Width() {
			p.Set(x, y, drawn.RGBAAt(x, y).G < level)
		}
	}
	return p
}
