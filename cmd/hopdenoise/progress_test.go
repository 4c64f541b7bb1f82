package main

import (
	"strings"
	"testing"
)

func TestProgressBarErasesItself(t *testing.T) {
	var screen strings.Builder
	bar := progressBar{terminal: &screen}
	bar.show("cleaning", 1, 4)
	bar.show("cleaning", 4, 4)
	line := "cleaning [======                  ] 1/4, 0s left"
	if want := "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
