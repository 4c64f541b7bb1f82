package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A Step is one line of a dry run.
type Step struct {
	// From is the file to read. It is empty if To is made from many.
	From string
	// To is the file to write. NNN in it stands for the numbers of a series.
	To string
	// Exists says that To is there already. The job would then replace it, or
	// with [Options.Resume] keep it if it is whole.
	Exists bool
}

// A plan collects the files that a job is going to write, so that a clash is
// found before any work is done.
type plan struct {
	job      *job
	listings map[string]*listing // by directory
	roots    []string            // directories that must take new files
	existing []string            // files that are in the way
	drafts   []string            // that a killed run left
	claimed  map[string]bool     // reports and sheets
	steps    []Step              // in a dry run only
	err      error
}

// A listing is what a directory held before the job.
type listing struct {
	empty  bool
	series map[series][]string
	drafts map[string][]string // by draftOwner
}

func (j *job) newPlan() *plan {
	return &plan{job: j, listings: map[string]*listing{}, claimed: map[string]bool{}}
}

func (p *plan) refuse(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// list reads dir, once.
func (p *plan) list(dir string) *listing {
	if l := p.listings[dir]; l != nil {
		return l
	}
	entries, err := os.ReadDir(dir)
	l := &listing{len(entries) == 0, map[series][]string{}, map[string][]string{}}
	p.listings[dir] = l
	if errors.Is(err, syscall.ENOTDIR) {
		p.refuse("cannot write into %s: a file stands where a folder is needed; name another output folder", dir)
	}
	for _, entry := range entries {
		name := entry.Name()
		if owner, ok := ownerOfDraft(name); ok {
			l.drafts[owner] = append(l.drafts[owner], filepath.Join(dir, name))
		} else if s, ok := seriesOf(name); ok {
			l.series[s] = append(l.series[s], filepath.Join(dir, name))
		}
	}
	return l
}

// find returns the files that stand at path, which is a file's or a series',
// and notes the drafts that a killed run left of them.
func (p *plan) find(path string) []string {
	l, name := p.list(filepath.Dir(path)), filepath.Base(path)
	if l.empty {
		return nil
	}
	if len(l.drafts) > 0 {
		p.drafts = append(p.drafts, l.drafts[draftOwner(path)]...)
	}
	// Only the file system knows which spellings it takes for the same name.
	info, missing := os.Lstat(path)
	if missing != nil {
		return l.series[series(name)]
	}
	if kind := info.Mode().Type(); kind != 0 && kind != fs.ModeSymlink {
		p.refuse("cannot write %s: a folder or device has that name; name another output", path)
	}
	return []string{path}
}

func (p *plan) add(from, to string, existing []string) {
	p.existing = append(p.existing, existing...)
	if p.job.DryRun != nil {
		p.steps = append(p.steps, Step{from, series(to).String(), len(existing) > 0})
	}
}

// file plans one file, or a series, that is made from many inputs. It returns
// those of its files that exist.
func (p *plan) file(path string) []string {
	if p.claimed[filepath.Clean(path)] {
		p.refuse("%s is asked for twice; give each output a name of its own", series(path))
	}
	p.claimed[filepath.Clean(path)] = true
	existing := p.find(path)
	p.add("", path, existing)
	p.roots = append(p.roots, filepath.Dir(path))
	return existing
}

// images plans the outputs of tasks. Call it after any calls to file.
func (p *plan) images(in *folder, tasks []task, out destination) {
	if out.stream == nil {
		p.roots = append(p.roots, out.dir)
	}
	for _, t := range tasks {
		if out.stream != nil {
			p.add(in.path(t.input), Stream, nil)
			continue
		}
		to, pages := out.path(t.output), out.path(string(t.pages()))
		if s, _ := seriesOf(to); p.claimed[to] || p.claimed[string(s)] {
			p.refuse("%s would be both an image and a sheet; put the sheets in another folder", to)
		}
		existing, existingPages := p.find(to), p.find(pages)
		// Opening every input would be slow, so do it only where it matters.
		if (existingPages != nil || p.job.DryRun != nil) && splits(in, t, p.job) {
			to, existing = pages, existingPages
		}
		p.add(in.path(t.input), to, existing)
	}
}

// splits reports whether the pages of t's input go to files of their own.
func splits(in *folder, t task, j *job) bool {
	reader, err := in.open(t.input, j.Read)
	if err != nil {
		return false // the job reports it
	}
	defer reader.Close()
	return len(t.outputs(reader.Len())) > 1
}

// start checks the plan against the job's inputs. If the work may go ahead, it
// makes the output folders and clears them of a killed run's drafts. After a
// dry run it returns false and no error.
func (p *plan) start(folders []*folder, files ...string) (bool, error) {
	if p.err != nil {
		return false, p.err
	}
	if err := p.guardInputs(folders, files); err != nil {
		return false, err
	}
	for _, step := range p.steps {
		p.job.DryRun(step)
	}
	if len(p.existing) > 0 && !p.job.replaces() {
		return false, &ExistError{p.existing}
	}
	if p.job.DryRun != nil {
		return false, nil
	}
	slices.Sort(p.roots)
	for _, dir := range slices.Compact(p.roots) {
		path := filepath.Join(dir, "probe"+p.job.Shard.suffix())
		probe, err := newDraft(path, path, false)
		if err != nil {
			return false, fmt.Errorf("cannot write into %s: %w; name another output folder, or check its permissions", dir, errors.Unwrap(err))
		}
		probe.discard()
		p.find(path)
	}
	for _, path := range p.drafts {
		os.Remove(path)
	}
	return true, nil
}

// guardInputs refuses a plan that would replace an input, whatever links and
// mounts lie between the two paths.
func (p *plan) guardInputs(folders []*folder, files []string) error {
	if len(p.existing) == 0 {
		return nil
	}
	// Files can be compared only in pairs, so a stamp picks the pairs.
	type stamp struct{ size, modified int64 }
	outputs := map[stamp][]string{}
	for _, path := range p.existing {
		if info, err := os.Stat(path); err == nil {
			key := stamp{info.Size(), info.ModTime().UnixNano()}
			outputs[key] = append(outputs[key], path)
		}
	}
	guard := func(input string) {
		if info, err := os.Stat(input); err == nil {
			for _, output := range outputs[stamp{info.Size(), info.ModTime().UnixNano()}] {
				if isFile(output, info) {
					p.refuse("the output %s is the input %s, and inputs are never written over; name another output", output, input)
				}
			}
		}
	}
	for _, f := range folders {
		for _, name := range f.images {
			guard(f.path(name))
		}
	}
	for _, path := range files {
		guard(path)
	}
	return p.err
}

// An ExistError says that a job did nothing because it would have replaced
// files, and neither [Options.Overwrite] nor [Options.Resume] was set.
type ExistError struct {
	Paths []string
}

func (e *ExistError) Error() string {
	const shown = 3
	names, verb := strings.Join(e.Paths[:min(shown, len(e.Paths))], ", "), "exist"
	if len(e.Paths) == 1 {
		verb = "exists"
	} else if len(e.Paths) > shown {
		names += fmt.Sprintf(" and %d more", len(e.Paths)-shown)
	}
	return fmt.Sprintf("%s %s already, so nothing was done; name another output, or pass --overwrite", names, verb)
}
