package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A draft is an output being written beside its destination, under a temporary
// name or none. Only commit gives it its real name, so neither a kill nor a
// full disk leaves part of a file there.
type draft struct {
	*os.File
	path    string
	replace bool
	unnamed bool
}

// A draft is called .hopdenoise-OWNER-RANDOM.tmp, where OWNER is a hash of the
// name of its file or series. That lets a run remove what a killed run left,
// and leave alone what other shards are writing.
const draftPrefix, draftSuffix = ".hopdenoise-", ".tmp"

// draftOwner returns the start of the name of any draft of path.
func draftOwner(path string) string {
	return fmt.Sprintf("%s%016x", draftPrefix, hashName(filepath.Base(path)))
}

// ownerOfDraft returns the draftOwner in a file's name, if it is a draft's.
func ownerOfDraft(name string) (string, bool) {
	if !strings.HasPrefix(name, draftPrefix) || !strings.HasSuffix(name, draftSuffix) {
		return "", false
	}
	return name[:strings.LastIndexByte(name, '-')], true
}

// newDraft starts the file at path. Its owner is that path, or its series.
func newDraft(path, owner string, replace bool) (*draft, error) {
	dir := filepath.Dir(path)
	if !replace {
		if file := openUnnamed(dir); file != nil {
			return &draft{File: file, path: path, unnamed: true}, nil
		}
	}
	aside := filepath.Join(dir, fmt.Sprintf("%s-%08x%s", draftOwner(owner), rand.Uint32(), draftSuffix))
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(aside, flags, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			file, err = os.OpenFile(aside, flags, 0o666)
		}
	}
	if err != nil {
		return nil, writeError(path, err)
	}
	return &draft{File: file, path: path, replace: replace}, nil
}

// commit closes the draft and moves it into place, or removes it on failure.
func (d *draft) commit() error {
	if d.unnamed {
		return d.link()
	}
	err := d.Close()
	if err == nil && !d.replace {
		// The plan has looked already, but it cannot see what appeared since,
		// nor which names this file system takes for the same.
		if _, missing := os.Lstat(d.path); missing == nil {
			err = fs.ErrExist
		}
	}
	if err == nil {
		err = os.Rename(d.Name(), d.path)
	}
	if err != nil {
		os.Remove(d.Name())
		return writeError(d.path, err)
	}
	return nil
}

func (d *draft) link() error {
	if err := giveName(d.File, d.path); err != nil {
		d.Close()
		return writeError(d.path, err)
	}
	if err := d.Close(); err != nil {
		os.Remove(d.path)
		return writeError(d.path, err)
	}
	return nil
}

func (d *draft) discard() {
	d.Close()
	if !d.unnamed {
		os.Remove(d.Name())
	}
}

// writeFile makes the file at path hold all that write writes, or nothing.
func writeFile(path, owner string, replace bool, write func(io.Writer) error) error {
	d, err := newDraft(path, owner, replace)
	if err != nil {
		return err
	}
	if err := write(d); err != nil {
		d.discard()
		return writeError(path, err)
	}
	return d.commit()
}

func writeBytes(path, owner string, replace bool, data []byte) error {
	return writeFile(path, owner, replace, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeError(path string, err error) error {
	advice := "check that its folder is writable and its disk has room"
	if errors.Is(err, fs.ErrExist) {
		advice = "move that file away, or pass --overwrite"
	}
	return fmt.Errorf("cannot write %s: %w; %s", path, cause(err), advice)
}

// cause drops the system call and path from an error of package os, for
// messages that name the file themselves.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
