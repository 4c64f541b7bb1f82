//go:build !linux

package output

import (
	"errors"
	"os"
)

// Only Linux has files without a name.

func openUnnamed(string) *os.File { return nil }

func giveName(*os.File, string) error { return errors.ErrUnsupported }
