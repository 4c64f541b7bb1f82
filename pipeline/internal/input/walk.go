package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// A walker sorts what is below a folder into images, other files and refusals.
type walker struct {
	*Folder
	options Options
	// seen holds the folders that have been listed, and those above the first.
	seen map[disk.ID]bool
	// links lead to folders. They wait until the real folders are listed, so that
	// a folder which has a name of its own is read under that name.
	links []string
	// wanted, unless nil, holds the folded names of the only folders to list.
	wanted map[string]bool
	// unlocated counts the listed paths, first in Refused, that name no file here.
	unlocated int
	// pictures are the sheets among Earlier.
	pictures map[string]bool
	// stampedAtTop counts the earlier outputs among Images.
	stampedAtTop int
	// excluded holds the files, as against folders, among the excluded paths.
	excluded []string
}

// walk fills in f. It follows links, and lists each real folder once.
func (f *Folder) walk(ctx context.Context, o Options) error {
	w := walker{Folder: f, options: o, seen: map[disk.ID]bool{}, pictures: map[string]bool{}}
	for _, path := range o.Outputs {
		if disk.Same(path, f.dir) {
			return fault.New(fault.Protected,
				"the output folder %s is the input folder %s, and inputs are never written over; name another, "+
					"such as %s",
				path, f.Given, filepath.Join(f.dir, "clean"))
		}
	}
	for _, path := range o.Exclude {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			w.excluded = append(w.excluded, path)
		}
	}
	root, err := disk.Identify(f.dir)
	f.Roots = []disk.ID{root}
	for _, id := range disk.Ancestors(f.dir) {
		w.seen[id] = true
	}
	var listed []string
	if o.Only != nil {
		listed = w.locateAll(ctx, o.Only)
	}
	if err == nil {
		err = w.readDir(ctx, "", false)
	}
	for i := 0; i < len(w.links) && err == nil; i++ {
		w.enter(ctx, w.links[i], true)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fault.In("cannot read "+f.Given, fault.Reading(err))
	case o.Only != nil:
		return w.keepOnly(ctx, listed)
	case len(f.Images) == w.stampedAtTop:
		w.readEarlier()
	}
	f.PassedOver = append(f.PassedOver, f.Earlier...)
	slices.Sort(f.Images)
	return nil
}

// readEarlier takes back the earlier outputs of a folder that holds nothing else:
// its pages, or failing those its sheets.
func (w *walker) readEarlier() {
	isPicture := func(name string) bool { return w.pictures[name] }
	w.Images = append(w.Images, slices.DeleteFunc(slices.Clone(w.Earlier), isPicture)...)
	w.Earlier = slices.DeleteFunc(w.Earlier, func(name string) bool { return !isPicture(name) })
	if len(w.Images) == 0 {
		w.Images, w.Earlier = w.Earlier, nil
	}
}

// entries is [os.ReadDir] for a folder so large that listing it must give way to ctx.
func entries(ctx context.Context, dir string) (all []fs.DirEntry, err error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for err == nil && ctx.Err() == nil {
		var some []fs.DirEntry
		some, err = file.ReadDir(4096)
		all = append(all, some...)
	}
	if !errors.Is(err, io.EOF) {
		return all, errors.Join(err, ctx.Err())
	}
	slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return all, nil
}

// readDir lists dir. Linked says that a link lies on the way to it.
func (w *walker) readDir(ctx context.Context, dir string, linked bool) error {
	all, err := entries(ctx, w.Path(dir))
	var images []string
	for _, entry := range all {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		name, kind := path.Join(dir, entry.Name()), entry.Type()
		isLink := !kind.IsRegular() && !kind.IsDir()
		if isLink {
			info, err := os.Stat(w.Path(name))
			if err != nil {
				w.refuse(name, err)
				continue
			}
			kind = info.Mode().Type()
		}
		switch {
		case kind.IsRegular():
			if w.isImage(name) {
				images = append(images, name)
			}
		case !kind.IsDir():
			w.PassedOver = append(w.PassedOver, name)
		case isLink:
			w.links = append(w.links, name)
		default:
			w.enter(ctx, name, linked)
		}
	}
	w.addImages(ctx, dir, images)
	return err
}

// enter lists the folder called name, unless there is a reason not to.
func (w *walker) enter(ctx context.Context, name string, linked bool) {
	id, err := disk.Identify(w.Path(name))
	if err != nil {
		w.refuse(name, err)
		return
	}
	// Some network disks give many folders one ID, so an ID counts as a repeat only behind a link.
	again := linked && w.seen[id]
	if linked && !again {
		w.Roots = append(w.Roots, id)
	}
	switch {
	case w.isAmong(w.options.Exclude, name):
	case w.isAmong(w.options.Outputs, name): // looked up afresh, since another shard may just have made it
		if w.wanted == nil && w.holdsScans(ctx, name) {
			w.Unread = append(w.Unread, name)
		}
	case again || isSystemFolder(path.Base(name)):
		w.PassedOver = append(w.PassedOver, name)
	case w.wanted == nil || w.wanted[output.Fold(name)]:
		w.seen[id] = true
		if err := w.readDir(ctx, name, linked); err != nil {
			w.refuse(name, err)
		}
	}
}

func (w *walker) isAmong(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return disk.Same(other, w.Path(name)) })
}

// holdsScans reports whether the first or last image in dir has no stamp.
func (w *walker) holdsScans(ctx context.Context, dir string) bool {
	all, _ := entries(ctx, w.Path(dir))
	all = slices.DeleteFunc(all, func(e fs.DirEntry) bool {
		return e.IsDir() || e.Name()[0] == '.' || imageio.FormatOf(e.Name()) == 0
	})
	stamped := func(i int) bool { return w.isStamped(path.Join(dir, all[i].Name())) }
	return len(all) > 0 && (!stamped(0) || !stamped(len(all)-1))
}

func (w *walker) isStamped(name string) bool {
	_, stamped := output.ReadStamp(w.Path(name))
	return stamped
}

// isSystemFolder reports whether a folder of this name holds the thumbnails,
// snapshots, deleted files or bookkeeping of some other program.
func isSystemFolder(name string) bool {
	switch strings.ToLower(name) {
	case "__macosx", "$recycle.bin", "recycler", "system volume information", "lost+found", // macOS, Windows, Linux
		"@eadir", "#recycle", "#snapshot", // Synology
		"@recycle", "@recently-snapshot", // QNAP
		"~snapshot": // NetApp
		return true
	}
	return name[0] == '.'
}

// isImage reports whether a file is to be read. Any other is passed over or refused, unless it is excluded.
func (w *walker) isImage(name string) bool {
	if w.isAmong(w.excluded, name) {
		return false
	}
	err := checkImage(w.Path(name))
	if errors.Is(err, imageio.ErrNotImage) {
		w.PassedOver = append(w.PassedOver, name)
	} else if err != nil {
		w.refuse(name, err)
	}
	return err == nil
}

// checkImage takes a file that is named like an image for one, so that a damaged
// image fails and is never passed over. It judges any other by its first bytes.
func checkImage(path string) error {
	switch base := filepath.Base(path); {
	case output.IsDraft(base):
		return imageio.ErrNotImage
	case imageio.FormatOf(base) != 0 && base[0] != '.':
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, imageio.SniffLen))
	if err == nil {
		_, err = imageio.Sniff(head)
	}
	return err
}

// addImages adds the images that lie directly in dir, and sets earlier outputs
// apart. Every shard lists every folder, so it opens all of a folder's images only
// if the first or the last has a stamp. Pages that lie directly in the folder that
// was asked for are always read.
func (w *walker) addImages(ctx context.Context, dir string, images []string) {
	if !w.options.SkipOutputs || w.wanted != nil || len(images) == 0 ||
		!w.isStamped(images[0]) && !w.isStamped(images[len(images)-1]) {
		w.Images = append(w.Images, images...)
		return
	}
	for _, name := range images {
		if ctx.Err() != nil {
			return
		}
		switch stamp, ok := output.ReadStamp(w.Path(name)); {
		case !ok:
			w.Images = append(w.Images, name)
		case stamp.Picture:
			w.Earlier, w.pictures[name] = append(w.Earlier, name), true
		case dir == "":
			w.Images = append(w.Images, name)
			w.stampedAtTop++
		default:
			w.Earlier = append(w.Earlier, name)
		}
	}
}

func (w *walker) refuse(name string, err error) {
	w.Refused = append(w.Refused, Refusal{name, w.Path(name), fault.Reading(err)})
}
