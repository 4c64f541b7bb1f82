package pipeline

import (
	"errors"
	"fmt"
	"testing"
)

func TestMessageDropsPackageNamesAndKeepsFileNames(t *testing.T) {
	damaged := errors.New("model: the file is damaged")
	for want, err := range map[string]error{
		"the file is damaged; copy it":          fmt.Errorf("%w; copy it", damaged),
		"page 2: the file is damaged":           fmt.Errorf("page 2: %w", damaged),
		"b.model: the file is damaged":          fileError{"b.model", damaged},
		"page 2: model: the file is damaged":    fmt.Errorf("page 2: %w", fileError{"model", damaged}),
		"open a.png: no such file or directory": errors.New("open a.png: no such file or directory"),
	} {
		equal(t, "message", Message(err), want)
	}
}
