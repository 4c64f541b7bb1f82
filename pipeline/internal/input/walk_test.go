package input

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestCancellingEndsAListing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.png"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if f, err := List(ctx, dir, Options{}); !errors.Is(err, context.Canceled) || len(f.Images) > 0 {
		t.Errorf("got %v and %v, want no images and the context's error", f.Images, err)
	}
}
