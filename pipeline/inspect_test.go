package pipeline

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
)

func inspectLetters(t *testing.T) InspectOptions {
	t.Helper()
	dir := t.TempDir()
	options := InspectOptions{Model: filepath.Join(dir, "letters.model"), Pictures: filepath.Join(dir, "pictures")}
	if _, err := Train(t.Context(), "../testdata/samples/letters", options.Model, TrainOptions{Network: model.KindWhole}); err != nil {
		t.Fatal(err)
	}
	return options
}

func TestInspectReplacesNothingUnasked(t *testing.T) {
	options := inspectLetters(t)
	mine := filepath.Join(options.Pictures, "recall-5x5.png")
	if err := errors.Join(os.Mkdir(options.Pictures, 0o777), os.WriteFile(mine, []byte("mine"), 0o666)); err != nil {
		t.Fatal(err)
	}
	_, err := Inspect(t.Context(), options)
	entries, _ := os.ReadDir(options.Pictures)
	kept, _ := os.ReadFile(mine)
	if _, exists := errors.AsType[*ExistError](err); !exists || len(entries) != 1 || string(kept) != "mine" {
		t.Fatalf("got %v, and the folder holds %v", err, entries)
	}

	options.Overwrite = true
	inspected, err := Inspect(t.Context(), options)
	entries, _ = os.ReadDir(options.Pictures)
	if err != nil || len(inspected.Pictures) != 3 || len(entries) != 3 || !strings.Contains(inspected.Text, "N.png") {
		t.Fatalf("got %+v, %v, and the folder holds %v", inspected, err, entries)
	}

	options.Image, options.Read.Size = mine, image.Pt(5, 5)
	if _, err := Inspect(t.Context(), options); err == nil || !strings.Contains(err.Error(), "never written over") {
		t.Errorf("with an output as its image: got %v", err)
	}
}

func TestInspectRefusesBeforeWriting(t *testing.T) {
	for want, change := range map[string]func(*InspectOptions){
		"cannot read the model": func(o *InspectOptions) { o.Model += ".missing" },
		"missing.png":           func(o *InspectOptions) { o.Image = "missing.png" },
		"64x64":                 func(o *InspectOptions) { o.Image = "../testdata/samples/icons/key.png" },
		"sync or async":         func(o *InspectOptions) { o.Model, o.Update = "", new(hopfield.Partial) },
		"name an output folder": func(o *InspectOptions) { o.Pictures = Stream },
	} {
		options := inspectLetters(t)
		change(&options)
		_, err := Inspect(t.Context(), options)
		if _, missing := os.Stat(options.Pictures); err == nil || !strings.Contains(err.Error(), want) ||
			missing == nil {
			t.Errorf("got %v, want %q and no folder", err, want)
		}
	}
}
