package report

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

func decodePicture(t *testing.T, text []byte) (p picture) {
	t.Helper()
	if err := json.Unmarshal(text, &p); err != nil {
		t.Fatal(err)
	}
	return p
}

// picturesOf returns the pictures of a gallery by name.
func picturesOf(t *testing.T, g *Gallery) map[string]picture {
	t.Helper()
	records, err := g.pictures()
	if err != nil {
		t.Fatal(err)
	}
	pictures := map[string]picture{}
	for key, record := range records {
		text, err := g.spool.Append(nil, record)
		if err != nil {
			t.Fatal(err)
		}
		pictures[key.name] = decodePicture(t, text)
	}
	return pictures
}

func TestGalleryKeepsTheWorstWithinItsBudget(t *testing.T) {
	const count, budget = 200, 100_000
	kept := func(order []int) []string {
		g := Gallery{brief: selection{budget: budget}}
		defer g.Close()
		for _, i := range order {
			p := noise.Add(hopfield.NewPattern(64, 1+i*7%90), noise.Flip, 0.5, uint64(i))
			row := Row{Name: fmt.Sprintf("%03d", i), Change: &score.Change{InkAdded: int64(count - i)}}
			g.Add(&row, Images{Noisy: p, Restored: p})
		}
		if g.brief.bytes > budget || g.brief.bytes < budget*9/10 {
			t.Errorf("the gallery holds %d bytes of %d", g.brief.bytes, budget)
		}
		return slices.Sorted(maps.Keys(picturesOf(t, &g)))
	}
	random := rand.New(rand.NewPCG(1, 1))
	want := kept(random.Perm(count))
	if want[len(want)-1] != fmt.Sprintf("%03d", len(want)-1) {
		t.Errorf("the gallery kept %q, which are not the most changed", want)
	}
	for range 5 {
		if got := kept(random.Perm(count)); !slices.Equal(got, want) {
			t.Errorf("another order kept %q, want %q", got, want)
		}
	}
}

func TestEveryPageHasAPictureAndTheMostDoubtfulAreInFull(t *testing.T) {
	restored := hopfield.NewPattern(900, 700)
	noisy := noise.Add(restored, noise.Flip, 0.1, 1)
	removals := []Removal{{X: 890, Y: 5, Width: 8, Height: 8}, {X: 20, Y: 400, Width: 500, Height: 30}}
	g := Gallery{full: selection{budget: 150_000}} // room for two
	defer g.Close()
	for _, i := range []int{3, 0, 4, 2, 1} {
		row := Row{Name: fmt.Sprint(i), Cleaning: &Cleaning{Doubt: 1 - float64(i)/10, Removals: removals}}
		g.Add(&row, Images{Noisy: noisy, Restored: restored})
	}
	pictures := picturesOf(t, &g)
	for i := range 5 {
		p := pictures[fmt.Sprint(i)]
		if inFull := p.Overview == nil; inFull != (i < 2) {
			t.Errorf("page %d is in full: %v", i, inFull)
		}
		for _, removal := range removals {
			if !slices.ContainsFunc(p.Tiles, func(t tile) bool { return removal.Bounds().In(t.Area) }) {
				t.Errorf("page %d lacks %v at 1:1", i, removal.Bounds())
			}
		}
	}
}

func TestFiveThousandPagesOfAnyKindFit(t *testing.T) {
	tones := image.NewGray(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(tones.Pix) // nothing compresses worse
	restored := noise.Add(hopfield.NewPattern(1000, 1000), noise.Flip, 0.5, 1)
	var spots []image.Rectangle
	for i := range 8 {
		spots = append(spots, image.Rect(0, 0, 900, 100).Add(image.Pt(0, 120*i)))
	}
	size := len(newSubject(Images{Tones: tones, Restored: restored}, spots).reduced())
	if 5000*(size+entryBytes) > briefBytes || size < pictureBytes/2 {
		t.Errorf("a reduced picture takes %d bytes", size)
	}
}

func TestHugePictureIsInFullAroundTheChange(t *testing.T) {
	restored := hopfield.NewPattern(20_000, 40)
	noisy := restored.Clone()
	noisy.Flip(15_000, 20)
	p := decodePicture(t, newSubject(Images{Noisy: noisy, Restored: restored}, nil).full())
	if area := p.Tiles[0].Area; p.Overview == nil || area.Dx() != maxTileSide || !image.Pt(15_000, 20).In(area) {
		t.Errorf("the picture holds %v", area)
	}
}

func TestPageFailsWhenItsPicturesCannotBeKept(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	r, g := &Report{Rows: []Row{{Name: "a.png"}}}, &Gallery{}
	g.Add(&r.Rows[0], Images{Restored: hopfield.NewPattern(1, 1)})
	if err := r.Write(io.Discard, HTML, g); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v, want advice on the temporary folder", err)
	}
}
