package output

import (
	"io"
	"path/filepath"
	"sync"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// Stream is the path that stands for standard input or output.
const Stream = "-"

// A Destination is where a job's images go: into a folder, or down a stream.
type Destination struct {
	dir    string
	stream io.Writer
}

// Folder returns the destination that is the folder at dir.
func Folder(dir string) Destination { return Destination{dir: disk.Resolve(dir)} }

// Dir returns the destination's folder, which is empty for a stream.
func (d Destination) Dir() string { return d.dir }

// Path returns where the output called name goes.
func (d Destination) Path(name string) string {
	if d.stream != nil {
		return Stream
	}
	return filepath.Join(d.dir, filepath.FromSlash(name))
}

// Name gives each input an output of its own on the destination's disk.
func (d Destination) Name(inputs []string, format imageio.Format) []Task {
	return Name(inputs, format, sync.OnceValue(func() bool { return hostSystem().folds(d.dir) }))
}

// RouteFolder returns the destination for the images of the folder in.
func RouteFolder(in, out string) (Destination, error) {
	switch {
	case out == Stream:
		return Destination{}, fault.New(fault.Usage,
			"%s is a folder, and standard output takes one image; name an output folder", in)
	case NamesFile(out):
		return Destination{}, fault.New(fault.Usage,
			"%s is a folder, and each of its images gets a file of its own; "+
				"name an output folder or a .pdf in place of %s", in, out)
	}
	return Folder(out), nil
}

// RouteImage returns the destination and task for one image called name, where
// out is a folder, a file, or [Stream] for stdout.
func RouteImage(name, out string, format imageio.Format, stdout io.Writer) (Destination, Task, error) {
	to := Folder(out)
	task := to.Name([]string{name}, format)[0]
	switch named := writableFormat(out); {
	case out == Stream:
		to = Destination{stream: stdout}
	case !NamesFile(out):
	case named == 0:
		return to, task, fault.New(fault.Usage,
			"cannot write %s: hopdenoise writes 1-bit images, so end the name in .png, .tif, .pbm or .pdf", out)
	case format != 0 && format != named:
		return to, task, fault.New(fault.Usage,
			"%s is not a name for a %v file; change its extension, or leave out {Format}", out, format)
	default:
		to.dir, task.Output = filepath.Dir(to.dir), filepath.Base(out)
	}
	return to, task, nil
}

// NamesFile reports whether whoever gave path as an output expects one file of
// pictures there, and would be surprised by a folder of that name.
func NamesFile(path string) bool {
	return imageio.FormatOf(path) != 0 && !disk.IsDir(path)
}
