package output

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// A draft is an output being written beside its destination, under a temporary
// name or none. Only commit gives it its real name, so neither a kill nor a
// full disk leaves part of a file there.
type draft struct {
	*os.File
	system  system
	path    string
	owner   string // the path of the file, or of its series
	replace bool
	unnamed bool
}

// A draft is called .hopdenoise-OWNER-RANDOM.tmp, where OWNER is a hash of the
// name of its file or series. That lets a run remove what a killed run left,
// and leave alone what other shards are writing.
const draftPrefix, draftSuffix = ".hopdenoise-", ".tmp"

// draftOwner returns the start of the name of any draft of path.
func draftOwner(path string) string {
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	return fmt.Sprintf("%s%016x", draftPrefix, binary.LittleEndian.Uint64(sum[:]))
}

// IsDraft reports whether a file of this name is an unfinished output.
func IsDraft(name string) bool {
	return strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix)
}

// newDraft starts the file at path. It may replace a file only if replace is
// set, and then takes over who may read it.
func (s system) newDraft(path, owner string, replace bool) (*draft, error) {
	d := &draft{system: s, path: path, owner: owner, replace: replace}
	if !replace {
		d.File = openUnnamed(filepath.Dir(path))
	}
	if d.unnamed = d.File != nil; d.unnamed {
		return d, nil
	}
	if err := d.openAside(); err != nil {
		return nil, writeError(path, err)
	}
	return d, nil
}

func (d *draft) openAside() (err error) {
	dir, mode := filepath.Dir(d.path), fs.FileMode(0o666)
	old, missing := d.system.stat(d.path)
	if missing == nil {
		mode = 0o600 // until it has the old file's
	}
	aside := filepath.Join(dir, fmt.Sprintf("%s-%08x%s", draftOwner(d.owner), rand.Uint32(), draftSuffix))
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL
	d.File, err = os.OpenFile(aside, flags, mode)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			d.File, err = os.OpenFile(aside, flags, mode)
		}
	}
	if err == nil && missing == nil {
		disk.CopyAccess(d.File, old)
	}
	d.unnamed = false
	return err
}

// commit closes the draft and moves it into place, or removes it on failure.
func (d *draft) commit() error {
	if d.unnamed {
		return writeError(d.path, d.link())
	}
	return writeError(d.path, d.rename())
}

func (d *draft) rename() error {
	err := d.Close()
	if err == nil && !d.replace {
		// The plan has looked already, but it cannot see what appeared since.
		if _, missing := d.system.lstat(d.path); missing == nil {
			err = fs.ErrExist
		}
	}
	if err == nil {
		err = os.Rename(d.Name(), d.path)
	}
	if err != nil {
		os.Remove(d.Name())
	}
	return err
}

// link names an unnamed draft. Where links are forbidden, it copies the draft
// to a temporary name and renames that.
func (d *draft) link() error {
	unnamed := d.File
	defer unnamed.Close()
	if d.system.link(unnamed, d.path) == nil {
		err := unnamed.Close()
		if err != nil {
			os.Remove(d.path)
		}
		return err
	}
	if _, err := unnamed.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := d.openAside(); err != nil {
		return err
	}
	if _, err := io.Copy(d.File, unnamed); err != nil {
		d.discard()
		return err
	}
	return d.rename()
}

func (d *draft) discard() {
	d.Close()
	if !d.unnamed {
		os.Remove(d.Name())
	}
}

func writeError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, imageio.ErrDamaged): // in a PDF that is being copied
		return fault.Reading(err)
	case path == Stream:
		return fault.New(fault.Unwritable, "cannot write to standard output: %v", fault.Cause(err))
	case errors.Is(err, fs.ErrExist):
		return fault.New(fault.Exists,
			"cannot write %s: a file of that name has appeared; move it away, or use {Overwrite}", path)
	}
	return fault.New(fault.Unwritable, "cannot write %s: %v; check that its folder is writable and its disk has room",
		path, fault.Cause(err))
}
