package corpus

import (
	"fmt"
	"io/fs"
	"sync"

	"github.com/golang/freetype/truetype"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// Fonts are the typefaces of the corpus, by use. No list is empty.
type Fonts struct {
	Body  []Font // plain faces that most running text is set in
	Book  []Font // other print
	Old   []Font // black letter, early roman and typewriter
	Hand  []Font // imitations of handwriting
	World []Font // scripts other than Latin
}

// A Font is a parsed font file.
type Font struct {
	outlines *opentype.Font
	hinted   *truetype.Font // nil if the file has no TrueType instructions
}

func parseFont(file []byte) (Font, error) {
	outlines, err := opentype.Parse(file)
	hinted, _ := truetype.Parse(file) // fails for PostScript outlines
	return Font{outlines, hinted}, err
}

// GoFonts returns the few faces that the library carries, for the pages that
// are mixed into a user's training.
var GoFonts = sync.OnceValue(func() *Fonts {
	var all []Font
	for _, file := range [][]byte{goregular.TTF, gomono.TTF, gobold.TTF, goitalic.TTF} {
		all = append(all, must(parseFont(file)))
	}
	return &Fonts{Body: all[:2], Book: all, Old: all[1:3], Hand: all[3:], World: all[:1]}
})

// LoadFonts reads the folders that fonts.sh fills, for the built-in weights.
func LoadFonts(folder fs.FS) (*Fonts, error) {
	f := new(Fonts)
	for use, list := range map[string]*[]Font{
		"body": &f.Body, "book": &f.Book, "old": &f.Old, "hand": &f.Hand, "world": &f.World,
	} {
		names, _ := fs.Glob(folder, use+"/*.[ot]tf") // the pattern is well formed
		if len(names) == 0 {
			return nil, fmt.Errorf("corpus: no fonts in %s; run hopfield/internal/corpus/fonts.sh", use)
		}
		for _, name := range names {
			file, err := fs.ReadFile(folder, name)
			if err != nil {
				return nil, err
			}
			parsed, err := parseFont(file)
			if err != nil {
				return nil, fmt.Errorf("corpus: %s: %w", name, err)
			}
			*list = append(*list, parsed)
		}
	}
	return f, nil
}

// face returns one of the fonts as print shows it, size pixels to the em.
func (s sheet) face(fonts []Font, size float64) font.Face {
	return must(opentype.NewFace(pick(s, fonts).outlines, &opentype.FaceOptions{Size: size, DPI: 72}))
}

// hintedFace returns a face as a program renders it, with its stems fitted to the pixel grid.
func (s sheet) hintedFace(size float64) font.Face {
	chosen := pick(s, s.fonts.Body) // the instructions of some other faces crash the interpreter
	if chosen.hinted == nil {
		return s.face([]Font{chosen}, size)
	}
	options := truetype.Options{
		Size: float64(int(size)), Hinting: font.HintingFull, SubPixelsX: 1, GlyphCacheEntries: 128,
	}
	return truetype.NewFace(chosen.hinted, &options)
}

// must is for errors that only a damaged built-in font could cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
