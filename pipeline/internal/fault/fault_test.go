package fault

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestMessage(t *testing.T) {
	damaged, taken := errors.New("model: the file is damaged"), New(Exists, "%s exists; use {Overwrite}", "{Jobs}.png")
	for want, err := range map[string]error{
		"the file is damaged; copy it":                          fmt.Errorf("%w; copy it", damaged),
		"page 2: the file is damaged":                           fmt.Errorf("page 2: %w", damaged),
		"page 2: model: the file is damaged":                    In("page 2", In("model", damaged)),
		"open a.png: no such file or directory":                 errors.New("open a.png: no such file or directory"),
		"page 2: {Jobs}.png exists; use OVERWRITE":              fmt.Errorf("page 2: %w", taken),
		"the file is damaged\n{Jobs}.png exists; use OVERWRITE": errors.Join(damaged, taken),
	} {
		if got := Message(err, strings.ToUpper); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if wrapped := In("page 2", taken); CodeOf(wrapped) != Exists || !errors.Is(wrapped, taken) {
		t.Errorf("%v has the code %s", wrapped, CodeOf(wrapped))
	}
}
