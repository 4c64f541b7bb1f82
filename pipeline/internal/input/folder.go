// Package input finds the images that a job reads, divides them between shards,
// pairs them across folders, and opens them.
package input

import (
	"bytes"
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// Options say how a folder is listed and read.
type Options struct {
	// Read is how its images are decoded.
	Read imageio.Options
	// Outputs are the folders that the job writes, and Exclude its other inputs,
	// such as a mask. Neither is read, if it lies in the folder.
	Outputs, Exclude []string
	// SkipOutputs passes over the outputs of earlier jobs that lie among scans.
	SkipOutputs bool
	// Only, unless nil, lists the only files to read.
	Only []string
	// Stdin is what the path [output.Stream] stands for.
	Stdin io.Reader
	// Budget is the most bytes to take from a pipe.
	Budget int64
}

// A Folder is the images below a directory, or one image alone. Its lists hold
// paths below the directory, with forward slashes.
type Folder struct {
	// Given is the path as the caller wrote it.
	Given  string
	Single bool
	Images []string
	// PassedOver are the files and folders that are not scans. Earlier lists those
	// among them that an earlier job wrote.
	PassedOver, Earlier []string
	Refused             []Refusal
	// Unread are those of [Options.Outputs] that lie here and hold scans.
	Unread []string
	// Roots identify the directory, and those outside it that its links lead to.
	Roots []disk.ID
	// All, if [Options.Only] was set, holds the images whose names can clash with
	// those of Images, and Images too.
	All []string

	dir  string
	read imageio.Options
	// generate, if set, gives the files of a folder that is on no disk.
	generate func(name string) ([]byte, error)
	piped    bool
}

// A Refusal is a file that cannot be read, as is known before it is opened.
type Refusal struct {
	Name, Path string
	Err        error
}

// List finds the images at path, which is a folder, an image or a pipe.
func List(ctx context.Context, path string, o Options) (*Folder, error) {
	f := &Folder{Given: path, dir: disk.Resolve(path), read: o.Read}
	info, err := os.Stat(path)
	switch {
	case err != nil && path != output.Stream:
		return nil, fault.New(fault.Unreadable, "cannot read %s: %v; give a folder of images, or one image",
			path, fault.Cause(err))
	case path != output.Stream && info.IsDir():
		return f, f.walk(ctx, o)
	case o.Only != nil:
		return nil, fault.New(fault.Usage, "{FilesFrom} lists files below a folder, and %s is not one", path)
	case path != output.Stream && info.Mode().IsRegular():
		f.dir, f.Images, f.Single = filepath.Dir(f.dir), []string{filepath.Base(path)}, true
		return f, nil
	}
	data, err := ReadAll(ctx, path, o.Stdin, o.Budget)
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "cannot read an image from %s: %v", path, err)
	}
	// What is no image fails when it is opened, as a file would.
	format, _ := imageio.Sniff(data)
	f.piped, f.generate = true, func(string) ([]byte, error) { return data, nil }
	if !format.Writable() {
		format = imageio.PNG
	}
	f.Images, f.Single = []string{"stdin" + format.Ext()}, true
	return f, nil
}

// At returns the directory at dir, unlisted, for opening files by name.
func At(dir string, read imageio.Options) *Folder { return &Folder{Given: dir, dir: dir, read: read} }

// ForRewriting returns the folder with [imageio.Options.Scans] set.
func (f *Folder) ForRewriting() *Folder {
	scans := *f
	scans.read.Scans = true
	return &scans
}

// Path returns where the image called name is, for opening it or naming it.
func (f *Folder) Path(name string) string {
	if f.piped {
		return f.Given
	}
	return filepath.Join(f.dir, filepath.FromSlash(name))
}

// Paths yields the path of every image that was seen.
func (f *Folder) Paths() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range f.named() {
			if !yield(f.Path(name)) {
				return
			}
		}
	}
}

func (f *Folder) named() []string {
	if f.All != nil {
		return f.All
	}
	return f.Images
}

// Tasks names the outputs of a shard's share of the images. Neither the shard
// nor [Options.Only] changes any image's name.
func (f *Folder) Tasks(to output.Destination, format imageio.Format, shard Shard) []output.Task {
	return slices.DeleteFunc(to.Name(f.named(), format), func(t output.Task) bool {
		if f.All != nil {
			if _, listed := slices.BinarySearch(f.Images, t.Input); !listed {
				return true
			}
		}
		return !shard.Holds(t.Input)
	})
}

// CountPages returns the number of pages of an image, or zero if it cannot be read.
func (f *Folder) CountPages(name string) int {
	doc, err := f.Open(name)
	if err != nil {
		return 0
	}
	defer doc.Close()
	return doc.Pages()
}

// openReader is the one place where a file's Reader is made.
func (f *Folder) openReader(name string) (r *imageio.Reader, err error) {
	var data []byte
	if f.generate == nil {
		r, err = imageio.Open(f.Path(name), f.read)
	} else if data, err = f.generate(name); err == nil {
		r, err = imageio.NewReader(bytes.NewReader(data), f.read)
	}
	return r, fault.Reading(err)
}
