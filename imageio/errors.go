package imageio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Errors for [errors.Is]. An error in opening or reading the file itself is an
// [fs.PathError], and none of these.
var (
	// ErrNotImage is for a file that holds no picture of any known kind.
	ErrNotImage = errors.New("not an image")
	// ErrUnsupported is for a picture or document that cannot be read. The
	// error that wraps it says how to convert the file.
	ErrUnsupported = raster.ErrUnsupported
	// ErrTooLarge is for a file past a limit. If the limit is on the size of a
	// page, the error is a [SizeError].
	ErrTooLarge = raster.ErrTooLarge
	// ErrDamaged is for a file that is cut short or breaks its format's rules.
	ErrDamaged = errors.New("damaged file")
	// ErrManyPages is for several pages where there is room for one.
	ErrManyPages = errors.New("too many pages")
	// ErrInvalid is for an argument or option that cannot be used.
	ErrInvalid = errors.New("invalid argument")
)

// A SizeError is for a page past [Options.MaxPixels], [MaxPixels] or [MaxSide].
// Its Size is the page's, and its Limit is the most pixels that were allowed.
// It matches [ErrTooLarge].
type SizeError = raster.SizeError

// A kindError matches one of the package's errors without repeating its words.
type kindError struct {
	kind error
	text string
}

func (e *kindError) Error() string { return e.text }
func (e *kindError) Unwrap() error { return e.kind }

func errorOf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}

// explain, when deferred, turns a decoder's error or panic into advice.
func (r *Reader) explain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its decoder failed: %v", cause)
	}
	explained := []error{ErrUnsupported, ErrTooLarge, ErrLocked, ErrWrongPassword, ErrSigned}
	if *err == nil || slices.ContainsFunc(explained, func(kind error) bool { return errors.Is(*err, kind) }) {
		return
	}
	if _, fromDisk := errors.AsType[*fs.PathError](*err); fromDisk {
		return
	}
	state := "damaged"
	if errors.Is(*err, io.EOF) || errors.Is(*err, io.ErrUnexpectedEOF) {
		state = "incomplete"
	}
	// The cause is not wrapped: callers must not take it for the clean end of a stream.
	*err = errorOf(ErrDamaged, "%s %s file (%v); copy or scan it again",
		state, strings.ToUpper(r.format.String()), *err)
}
