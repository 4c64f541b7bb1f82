package corpus

import (
	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	"codeberg.org/go-fonts/dejavu/dejavusansoblique"
	"codeberg.org/go-fonts/dejavu/dejavuserif"
	"codeberg.org/go-fonts/dejavu/dejavuserifbold"
	"codeberg.org/go-fonts/dejavu/dejavuserifcondensed"
	"codeberg.org/go-fonts/dejavu/dejavuserifitalic"
	"codeberg.org/go-fonts/latin-modern/lmmono10regular"
	"codeberg.org/go-fonts/latin-modern/lmroman10bold"
	"codeberg.org/go-fonts/latin-modern/lmroman10italic"
	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/latin-modern/lmroman7regular"
	"codeberg.org/go-fonts/latin-modern/lmsans10regular"
	"codeberg.org/go-fonts/latin-modern/lmsansdemicond10regular"
	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-fonts/stix/stix2textitalic"
	"codeberg.org/go-fonts/stix/stix2textregular"
	"codeberg.org/go-fonts/stix/stix2textsemibold"
	"github.com/golang/freetype/truetype"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// hintedFonts carry instructions that fit their stems to the pixel grid.
var hintedFonts = [][]byte{
	dejavusans.TTF, dejavusansbold.TTF, dejavusansoblique.TTF, dejavusanscondensed.TTF,
	dejavusansmono.TTF, dejavusansmonobold.TTF, dejavuserif.TTF, dejavuserifbold.TTF,
	dejavuserifitalic.TTF, dejavuserifcondensed.TTF, liberationmonoregular.TTF, liberationmonobold.TTF,
	liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationserifregular.TTF,
	liberationserifbold.TTF, liberationserifitalic.TTF, goregular.TTF, gobold.TTF,
	goitalic.TTF, gomono.TTF,
}

// bodyFonts are the plain faces that most running text is set in.
var bodyFonts = [][]byte{
	liberationserifregular.TTF, liberationsansregular.TTF, liberationmonoregular.TTF, liberationserifitalic.TTF,
	dejavusans.TTF, dejavuserif.TTF, dejavusansmono.TTF,
}

var bookFonts = [][]byte{
	lmroman10regular.TTF, lmroman10italic.TTF, lmroman10bold.TTF, lmroman7regular.TTF,
	lmsans10regular.TTF, lmmono10regular.TTF, lmsansdemicond10regular.TTF, stix2textregular.TTF,
	stix2textitalic.TTF, stix2textsemibold.TTF,
}

// face returns a random typeface, size pixels to the em. Hinted faces look like
// a program's own rendering; the others look like print.
func (s sheet) face(size float64, hinted bool) font.Face {
	if hinted {
		file := pick(s, pick(s, [][][]byte{hintedFonts, bodyFonts}))
		options := truetype.Options{Size: float64(int(size)), Hinting: font.HintingFull, SubPixelsX: 1, GlyphCacheEntries: 128}
		return truetype.NewFace(must(truetype.Parse(file)), &options)
	}
	file := pick(s, pick(s, [][][]byte{hintedFonts, bodyFonts, bookFonts}))
	return must(opentype.NewFace(must(opentype.Parse(file)), &opentype.FaceOptions{Size: size, DPI: 72}))
}

// must is for errors that only a damaged built-in font could cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
