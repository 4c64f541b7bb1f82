// Package fault holds the errors of a job. Each has a stable code, and leaves
// the spelling of the options that it names to whoever shows it.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// A Code is the kind of an error. Reports hold it, so its text never changes.
type Code string

// The codes. docs/batches.md says what each means.
const (
	Usage       Code = "usage"
	Unreadable  Code = "unreadable"
	NotImage    Code = "not_image"
	Unsupported Code = "unsupported"
	Damaged     Code = "damaged"
	Locked      Code = "locked"
	Signed      Code = "signed"
	TooLarge    Code = "too_large"
	OverBudget  Code = "over_budget"
	Outside     Code = "outside_input"
	Mismatch    Code = "mismatch"
	Exists      Code = "exists"
	Protected   Code = "protected"
	Unwritable  Code = "unwritable"
	Other       Code = "other"
)

// An Error is a message with a code.
type Error struct {
	Code   Code
	format string
	args   []any
}

// New returns an error that wraps any errors among args. In format, a word in
// braces names a field of the options, as in "set {Overwrite}".
func New(code Code, format string, args ...any) error { return &Error{code, format, args} }

// In says where err happened, and keeps its code.
func In(place string, err error) error { return New(CodeOf(err), "%s: %v", place, err) }

// Error names options by their fields.
func (e *Error) Error() string { return e.words(nil) }

// Unwrap returns the errors among the arguments of New.
func (e *Error) Unwrap() (causes []error) {
	for _, arg := range e.args {
		if err, ok := arg.(error); ok {
			causes = append(causes, err)
		}
	}
	return causes
}

var optionName = regexp.MustCompile(`\{\w+\}`)

func (e *Error) words(spell func(field string) string) string {
	args := slices.Clone(e.args)
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = Message(err, spell)
		}
	}
	return fmt.Sprintf(optionName.ReplaceAllStringFunc(e.format, func(name string) string {
		if name = strings.Trim(name, "{}"); spell != nil {
			return spell(name)
		}
		return name
	}), args...)
}

// Message words an error for people. It names options as spell does, if that
// is not nil, and drops the package names that start this module's errors.
func Message(err error, spell func(field string) string) string {
	switch err := err.(type) { //nolint:errorlint // each link of the chain is worded in turn
	case *Error:
		return err.words(spell)
	case interface{ Unwrap() []error }:
		text := err.(error).Error()
		for _, inner := range err.Unwrap() {
			text = strings.Replace(text, inner.Error(), Message(inner, spell), 1)
		}
		return text
	}
	text := err.Error()
	if inner := errors.Unwrap(err); inner != nil {
		if context, ok := strings.CutSuffix(text, inner.Error()); ok {
			if context == "" {
				return Message(inner, spell)
			}
			text = context + Message(inner, spell)
		}
	}
	switch prefix, rest, _ := strings.Cut(text, ": "); prefix {
	case "hopfield", "noise", "local", "layered", "model", "imageio", "score", "sheet", "report", "inspect":
		return rest
	}
	return text
}

// CodeOf returns the code of any error.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	_, wrongSize := errors.AsType[*hopfield.SizeError](err)
	switch {
	case errors.Is(err, imageio.ErrNotImage):
		return NotImage
	case errors.Is(err, imageio.ErrUnsupported):
		return Unsupported
	case errors.Is(err, imageio.ErrTooLarge):
		return TooLarge
	case wrongSize || errors.Is(err, layered.ErrMismatch):
		return Mismatch
	}
	return Other
}

// Reading gives a code to an error from opening or decoding an image.
func Reading(err error) error {
	switch e, fromDisk := errors.AsType[*fs.PathError](err); {
	case err == nil || CodeOf(err) != Other:
		return err
	case errors.Is(err, imageio.ErrLocked):
		return New(Locked, "%v; give it with {Password}", err)
	case errors.Is(err, imageio.ErrWrongPassword):
		return New(Locked, "%v; check {Password}", err)
	case errors.Is(err, imageio.ErrSigned):
		return New(Signed,
			"%v; clean the file from before it was signed, or take its pages as images with {Format} tiff", err)
	case errors.Is(err, fs.ErrPermission):
		return New(Unreadable, "%v; check its permissions", Cause(err))
	case fromDisk:
		return New(Unreadable, "%v; check that it is there, and where it leads if it is a link", e.Err)
	}
	return New(Damaged, "%v", err)
}

// Option words a model's refusal of an option, so that its name can be spelled.
func Option(err error) error {
	if e, ok := errors.AsType[*model.OptionError](err); ok {
		return New(Usage, "{"+e.Field+"} %s", e.Problem)
	}
	return err
}

// Cause drops the system call and path from an error of package os, for
// messages that name the file themselves.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
