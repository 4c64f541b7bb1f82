package pipeline

import (
	"errors"
	"strings"
)

// Message words an error for people who use the command and not the library:
// it drops the package names that start the errors of this module.
func Message(err error) string {
	text := err.Error()
	if _, worded := errors.AsType[fileError](err); worded {
		return text
	}
	if inner := errors.Unwrap(err); inner != nil {
		if context, ok := strings.CutSuffix(text, inner.Error()); ok && context != "" {
			text = context + Message(inner)
		}
	}
	switch prefix, rest, _ := strings.Cut(text, ": "); prefix {
	case "hopfield", "noise", "local", "model", "imageio", "score", "sheet", "report", "inspect":
		return rest
	}
	return text
}

// A fileError says which file an error is about.
type fileError struct {
	path string
	err  error
}

func (e fileError) Error() string { return e.path + ": " + Message(e.err) }
func (e fileError) Unwrap() error { return e.err }
