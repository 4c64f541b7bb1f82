package main

import (
	"image"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio"
)

func TestCommittedSamplesAreCurrent(t *testing.T) {
	const committed = "../../testdata/samples"
	fresh := t.TempDir()
	if err := writeSamples(fresh); err != nil {
		t.Fatal(err)
	}
	got, want := load(t, committed), load(t, fresh)
	if len(got) != len(want) {
		t.Fatalf("%s has %d pages, want %d", committed, len(got), len(want))
	}
	for name, drawn := range want {
		kept := got[name]
		if kept.Pattern == nil || kept.Pattern.Size() != drawn.Pattern.Size() {
			t.Errorf("%v is missing or of another size", name)
			continue
		}
		// Curves round differently on CPUs that fuse multiplication and addition.
		if drawn.Tones != nil {
			if kept.Tones == nil || meanDifference(kept.Tones, drawn.Tones) > 0.1 {
				t.Errorf("%v differs from its drawing in its greys", name)
			}
		} else if differing := kept.Pattern.Distance(drawn.Pattern); differing > drawn.Pattern.Width()/8 {
			t.Errorf("%v differs from its drawing in %d pixels", name, differing)
		}
	}
}

func meanDifference(a, b *image.Gray) float64 {
	sum := 0
	for i, grey := range a.Pix {
		sum += int(max(grey, b.Pix[i]) - min(grey, b.Pix[i]))
	}
	return float64(sum) / float64(len(a.Pix))
}

type pageName struct {
	file  string
	index int
}

func load(t *testing.T, root string) map[pageName]imageio.Page {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, "*", "*"))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[pageName]imageio.Page{}
	for _, path := range paths {
		reader, err := imageio.Open(path, imageio.Options{Binarize: imageio.Otsu})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { reader.Close() })
		for i := range reader.Len() {
			if pages[pageName{filepath.Base(path), i}], err = reader.Page(i); err != nil {
				t.Fatal(err)
			}
		}
	}
	return pages
}
