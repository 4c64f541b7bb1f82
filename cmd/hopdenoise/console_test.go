package main

import (
	"bytes"
	"math"
	"path/filepath"
	"runtime/debug"
	"testing"
)

func TestTheBudgetIsGosMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	var output bytes.Buffer
	args := []string{
		"noise", filepath.Join(repository, "testdata", "samples", "letters"), t.TempDir(), "--memory", "400",
	}
	if code := run(t.Context(), args, nil, &output, &output); code != 0 {
		t.Fatalf("exit code %d: %s", code, &output)
	}
	if limit := debug.SetMemoryLimit(-1); limit != 400<<20 {
		t.Errorf("the limit is %d bytes, want 400 MB", limit)
	}
}
