package main

import (
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

const (
	pageWidth, pageHeight = 1000, 1300
	left, right           = 80.0, 920.0
	leading               = 31.0
)

// A page is a canvas with its type.
type page struct {
	canvas
	title, heading, body, caption font.Face
}

// newFace returns a font of the given height in pixels. The file is one that is compiled in.
func newFace(file []byte, size float64) font.Face {
	typeface, err := opentype.Parse(file)
	if err != nil {
		panic(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: size, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		panic(err)
	}
	return face
}

func drawPage() *hopfield.Pattern {
	p := page{
		canvas: newCanvas(pageWidth, pageHeight),
		title:  newFace(gobold.TTF, 50), heading: newFace(gobold.TTF, 27),
		body: newFace(goregular.TTF, 22), caption: newFace(goitalic.TTF, 21),
	}
	p.SetLineCapButt()

	p.text(p.title, left, 118, 0, "A Landscape of Memories")
	p.text(p.caption, left, 158, 0,
		"How a network finds its way back to a picture, and what it must not lose on the way")
	p.line(4, left, 182, right, 182)
	p.line(1, left, 188.5, right, 188.5)

	p.text(p.heading, left, 240, 0, "1. Rolling downhill")
	p.paragraph(278, "Give every pixel of a picture a neuron, and let each neuron listen to the others. Some "+
		"arrangements of ink then agree with themselves better than others do, and we say that their "+
		"energy is low. Dust and static push a picture up the side of its valley. Left alone, it rolls "+
		"back: one quick, quiet adjustment follows another until no neuron wishes to change. Where the "+
		"ball comes to rest, the picture is whole again.")
	p.landscape(435, 655)
	p.text(p.caption, pageWidth/2, 695, 0.5,
		"Figure 1. Each valley is a memory; noise only chooses where the ball starts.")

	p.text(p.heading, left, 757, 0, "2. Small marks matter")
	p.paragraph(795, "A speck and a full stop are much the same size. A filter that sweeps up both will turn 3.50 into"+
		" 350, a résumé into a resume and a naïve señor into someone else. The café in Zürich, the "+
		"smörgåsbord in Malmö and the crème brûlée in Besançon all depend on a few pixels; so does every "+
		"i and j in this line. Did they survive?")
	p.table(935, [][]string{
		{"Mark", "Sign", "With it", "Without it"},
		{"Decimal point", ".", "12.75 kg", "1275 kg"},
		{"Acute accent", "´", "exposé", "expose"},
		{"Diaeresis", "¨", "schön", "schon"},
		{"Minus", "−", "−18 °C", "18 °C"},
	})
	p.text(p.caption, pageWidth/2, 1172, 0.5, "Table 1. Four marks, and the cost of losing them.")
	p.text(p.body, pageWidth/2, 1245, 0.5, "– 1 –")
	return p.pattern()
}

// text writes on the baseline y. An anchor of 0 starts at x, and 0.5 centres there.
func (p page) text(face font.Face, x, y, anchor float64, text string) {
	p.SetFontFace(face)
	width, _ := p.MeasureString(text)
	p.DrawString(text, math.Round(x-anchor*width), y)
}

// paragraph sets justified text, with its first baseline at y.
func (p page) paragraph(y float64, text string) {
	p.SetFontFace(p.body)
	space, _ := p.MeasureString(" ")
	lines := p.WordWrap(text, right-left)
	for i, line := range lines {
		words, gap := strings.Fields(line), space
		if i < len(lines)-1 {
			width, _ := p.MeasureString(line)
			gap += (right - left - width) / float64(len(words)-1)
		}
		x := left
		for _, word := range words {
			p.text(p.body, x, y+float64(i)*leading, 0, word)
			width, _ := p.MeasureString(word)
			x += width + gap
		}
	}
}

// table rules a grid whose first row is its heading.
func (p page) table(top float64, rows [][]string) {
	const rowHeight = 40
	edges := []float64{left, 340, 460, 690, right}
	bottom := top + rowHeight*float64(len(rows))
	for i, row := range rows {
		y, face := top+rowHeight*float64(i), p.body
		if i == 0 {
			face = p.caption
		}
		for column, cell := range row {
			p.text(face, edges[column]+18, y+28, 0, cell)
		}
		p.line(1, left, y+0.5, right, y+0.5)
	}
	for _, x := range edges[1 : len(edges)-1] {
		p.line(1, x+0.5, top, x+0.5, bottom)
	}
	p.line(2, left, top+rowHeight, right, top+rowHeight)
	p.DrawRectangle(left, top, right-left, bottom-top)
	p.stroke(2)
}

// landscape draws hatched hills in thin lines, and a ball that rolls down one.
func (p page) landscape(top, bottom float64) {
	ground := func(x float64) float64 {
		valley := func(centre, width, depth float64) float64 {
			return depth * math.Exp(-(x-centre)*(x-centre)/(width*width))
		}
		return top + 40 + valley(240, 70, 105) + valley(520, 105, 155) + valley(790, 60, 85)
	}
	const start, end = left + 40, right - 10
	for x := start; x <= end; x++ {
		p.LineTo(x, ground(x))
	}
	p.stroke(2)
	for x := start + 10.5; x < end; x += 10 {
		p.line(1, x, ground(x), x, bottom)
	}
	p.line(2, start, top+8, start, bottom, end, bottom)
	p.polygon(start, top-4, start-6, top+12, start+6, top+12)

	p.ring(2, 437, ground(437)-26, 13)
	p.disc(520, ground(520)-15, 13)
	p.SetDash(5, 5)
	for x := 452.0; x <= 500; x++ {
		p.LineTo(x, ground(x)-26+(x-452)/5)
	}
	p.stroke(1.2)
	p.SetDash()
	p.text(p.caption, 452, ground(437)-42, 0, "noisy")
	p.text(p.caption, 526, ground(520)-62, 0.5, "restored")
	p.text(p.caption, start+16, top+14, 0, "energy")
}
