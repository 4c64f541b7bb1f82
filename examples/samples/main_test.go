package main

import (
	"image"
	"path/filepath"
	"testing"

	"git.sr.ht/~sbinet/gg"
)

func TestCommittedSamplesAreCurrent(t *testing.T) {
	const committed = "../../testdata/samples"
	fresh := t.TempDir()
	if err := writeSamples(fresh); err != nil {
		t.Fatal(err)
	}
	got, want := load(t, committed), load(t, fresh)
	if len(got) != len(want) {
		t.Fatalf("%s has %d images, want %d", committed, len(got), len(want))
	}
	for name, drawn := range want {
		if got[name] == nil || got[name].Rect != drawn.Rect {
			t.Errorf("%s is missing or of another size", name)
			continue
		}
		differing := 0
		for i := range drawn.Pix {
			if got[name].Pix[i] != drawn.Pix[i] {
				differing++
			}
		}
		// Curves round differently on CPUs that fuse multiplication and addition.
		if differing > drawn.Rect.Dx()/8 {
			t.Errorf("%s differs from its drawing in %d pixels", name, differing)
		}
	}
}

func load(t *testing.T, root string) map[string]*image.Paletted {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, "*", "*.png"))
	if err != nil {
		t.Fatal(err)
	}
	images := map[string]*image.Paletted{}
	for _, path := range paths {
		decoded, err := gg.LoadPNG(path)
		if err != nil {
			t.Fatal(err)
		}
		images[filepath.Base(path)] = decoded.(*image.Paletted)
	}
	return images
}
