package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// Consume calls read with the file or pipe at path, or with stdin if path is
// [output.Stream]. It gives up when ctx ends. A read that is blocked cannot be
// stopped, so that is then left behind.
func Consume[T any](ctx context.Context, path string, stdin io.Reader, read func(io.Reader) (T, error)) (T, error) {
	var result, none T
	consume := func() (err error) {
		if path != output.Stream {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			stdin = file
		}
		if stdin == nil {
			return fault.New(fault.Usage, "the input is - but Options.Stdin is nil")
		}
		result, err = read(stdin)
		return err
	}
	done := make(chan error, 1)
	go func() { done <- consume() }()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		if _, fromDisk := errors.AsType[*fs.PathError](err); fromDisk {
			err = fault.New(fault.Unreadable, "%v", fault.Cause(err))
		}
		return result, err
	}
}

// ReadAll is [Consume] for all the bytes, up to a limit.
func ReadAll(ctx context.Context, path string, stdin io.Reader, limit int64) ([]byte, error) {
	return Consume(ctx, path, stdin, func(r io.Reader) ([]byte, error) {
		data, err := io.ReadAll(io.LimitReader(r, limit))
		if int64(len(data)) == limit {
			err = fault.New(fault.OverBudget, "it fills the budget of %d MB; raise {Memory}", limit>>20)
		}
		return data, err
	})
}
