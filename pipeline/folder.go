package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Stream is the path that stands for [Options.Stdin] or [Options.Stdout].
const Stream = "-"

// A folder is the images below a directory, or one image alone.
type folder struct {
	given string // the path as the caller wrote it
	dir   string
	// images, litter and refused hold paths below dir, with forward slashes.
	images  []string
	litter  []string
	refused []report.Problem
	single  bool
	piped   []byte // the one image, if it came through a pipe
}

// readFolder lists the images at path, leaving out the folders that the job is
// going to write.
func (j *job) readFolder(path string, outputs ...string) (*folder, error) {
	if path == Stream {
		return readPipe(path, j.Stdin)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w; give a folder of images, or one image", path, cause(err))
	case info.Mode().IsRegular():
		return &folder{given: path, dir: filepath.Dir(path), images: []string{filepath.Base(path)}, single: true}, nil
	case !info.IsDir():
		pipe, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		return readPipe(path, pipe)
	}
	for _, out := range outputs {
		if isFile(out, info) {
			return nil, fmt.Errorf("the output folder %s is the input folder %s, and inputs are never written over; name another, such as %s",
				out, path, filepath.Join(path, "clean"))
		}
	}
	f := &folder{given: path, dir: path}
	if err := walk(f, info, outputs); err != nil {
		return nil, err
	}
	j.noteSkipped(f)
	if len(f.images) == 0 {
		return nil, fmt.Errorf("no images in %s or below it; hopdenoise reads PNG, JPEG, TIFF, BMP, GIF, WebP and Netpbm files", path)
	}
	return f, nil
}

// isFile reports whether path leads to the file or folder that info describes.
func isFile(path string, info fs.FileInfo) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readPipe(path string, pipe io.Reader) (*folder, error) {
	if pipe == nil {
		return nil, errors.New("the input is - but Options.Stdin is nil")
	}
	data, err := io.ReadAll(pipe)
	var format imageio.Format
	if err == nil {
		format, err = imageio.Sniff(data[:min(len(data), imageio.SniffLen)])
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read an image from %s: %w", path, err)
	}
	if !format.Writable() {
		format = imageio.PNG
	}
	return &folder{given: path, images: []string{"stdin" + format.Ext()}, single: true, piped: data}, nil
}

// leaveOut takes the file at path, such as a mask, out of a folder's images.
func (f *folder) leaveOut(path string) {
	if info, err := os.Stat(path); err == nil && !f.single {
		f.images = slices.DeleteFunc(f.images, func(name string) bool { return isFile(f.path(name), info) })
	}
}

// path returns where the image called name is, for opening it or naming it.
func (f *folder) path(name string) string {
	if f.piped != nil {
		return f.given
	}
	return filepath.Join(f.dir, filepath.FromSlash(name))
}

func (f *folder) open(name string, options imageio.Options) (*imageio.Reader, error) {
	if f.piped != nil {
		return imageio.NewReader(bytes.NewReader(f.piped), options)
	}
	r, err := imageio.Open(f.path(name), options)
	return r, readError(err)
}

func readError(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%w; check its permissions, and where it leads if it is a link", e.Err)
	}
	return err
}
