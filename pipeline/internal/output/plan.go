// Package output names, plans, stamps and writes the files of a job.
//
// Every write and deletion goes through a [Plan], which holds these rules:
//
//   - An input is never replaced or deleted.
//   - A file that hopdenoise did not write is never deleted. It is replaced only
//     under Overwrite, and never if it lies below an input folder.
//   - A file that the plan did not see is never replaced.
//   - A file gets its name only when it is whole.
package output

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// A Step is one line of a dry run.
type Step struct {
	// From is the file to read. It is empty if To is made from many.
	From string `json:"from,omitempty"`
	// To is the file to write. NNN in it stands for the numbers of a series.
	To string `json:"to"`
	// Exists says that To is there already. The job would then replace it, or
	// keep it if it resumes and the stamp matches.
	Exists bool `json:"exists,omitempty"`
	// Delete says that To is an earlier output that the job would delete, unless
	// it writes a file of that name.
	Delete bool `json:"delete,omitempty"`
}

// A Policy says what a job may do to files that exist.
type Policy struct {
	// Overwrite allows any file to be replaced, and Resume hopdenoise's own.
	Overwrite, Resume bool
	// DryRun, if set, is given each step, and the plan does not start.
	DryRun func(Step)
}

func (p Policy) replaces() bool { return p.Overwrite || p.Resume }

// A Plan collects the files that a job is going to write, so that a clash is
// found before any work is done. After Start it is safe for concurrent use.
type Plan struct {
	policy   Policy
	system   system
	listings map[string]*listing // by folder
	roots    []string            // folders that must take new files
	claimed  map[string]bool     // files and series other than pages
	drafts   []string            // that a killed run left
	steps    []Step              // in a dry run only
	err      error

	existing []string                // files in the way, in the order found
	found    map[string]existingFile // the same, by path
	stale    map[string][]string     // earlier outputs to delete, by the file or series that follows them

	inputDirs  map[disk.ID]bool
	inputFiles []iter.Seq[string]
}

// An existingFile is a file that stands where an output is to go.
type existingFile struct {
	// ours reports whether hopdenoise wrote the file, for the same purpose.
	ours func(path string) bool
	// page says that only one input fails if the file cannot be replaced.
	page bool
}

// A listing is what a folder held before the job.
type listing struct {
	empty  bool
	series map[Series][]string
	drafts map[string][]string // by draftOwner
}

// NewPlan returns an empty plan.
func NewPlan(policy Policy) *Plan {
	return &Plan{
		policy: policy, system: hostSystem(), listings: map[string]*listing{}, claimed: map[string]bool{},
		found: map[string]existingFile{}, stale: map[string][]string{}, inputDirs: map[disk.ID]bool{},
	}
}

// Protect names files that the job reads, and the folders that they come from.
func (p *Plan) Protect(files iter.Seq[string], dirs ...disk.ID) {
	p.inputFiles = append(p.inputFiles, files)
	for _, id := range dirs {
		p.inputDirs[id] = true
	}
}

func (p *Plan) refuse(code fault.Code, format string, args ...any) {
	if p.err == nil {
		p.err = fault.New(code, format, args...)
	}
}

// list reads dir, once.
func (p *Plan) list(dir string) *listing {
	if l := p.listings[dir]; l != nil {
		return l
	}
	entries, err := p.system.readDir(dir)
	l := &listing{len(entries) == 0, map[Series][]string{}, map[string][]string{}}
	p.listings[dir] = l
	if err != nil {
		nearest, isDir := p.system.nearest(dir)
		if !isDir {
			p.refuse(fault.Unwritable,
				"cannot write into %s: the file %s stands where a folder is needed; "+
					"name another output folder", dir, nearest)
		}
		l.empty = nearest != dir // a folder that cannot be listed may still hold files
	}
	for _, entry := range entries {
		name := entry.Name()
		if IsDraft(name) {
			owner := name[:strings.LastIndexByte(name, '-')]
			l.drafts[owner] = append(l.drafts[owner], filepath.Join(dir, name))
		} else if s, ok := SeriesOf(name); ok && !entry.IsDir() {
			l.series[s] = append(l.series[s], filepath.Join(dir, name))
		}
	}
	return l
}

// find returns the files that stand at path, which is a file's or a series',
// and notes the drafts that a killed run left of them.
func (p *Plan) find(path string) []string {
	l, name := p.list(filepath.Dir(path)), filepath.Base(path)
	if l.empty {
		return nil
	}
	if len(l.drafts) > 0 {
		p.drafts = append(p.drafts, l.drafts[draftOwner(path)]...)
	}
	if strings.Contains(name, numberMark) {
		return l.series[Series(name)]
	}
	// Only the file system knows which spellings it takes for the same name.
	info, missing := p.system.lstat(path)
	if missing != nil {
		return nil
	}
	if kind := info.Mode().Type(); kind != 0 && kind != fs.ModeSymlink {
		p.refuse(fault.Unwritable, "cannot write %s: a folder or device has that name; name another output", path)
	}
	return []string{path}
}

// add plans to write the file or series at to, over the files in existing. The
// files in stale are to go once it is written.
func (p *Plan) add(from, to string, o existingFile, existing, stale []string) {
	p.existing = append(p.existing, existing...)
	for _, path := range existing {
		p.found[path] = o
	}
	if !p.policy.replaces() {
		stale = nil
	}
	if len(stale) > 0 {
		p.stale[to] = stale
	}
	if p.policy.DryRun != nil {
		p.steps = append(p.steps, Step{From: from, To: Series(to).String(), Exists: len(existing) > 0})
		for _, path := range stale {
			p.steps = append(p.steps, Step{To: path, Exists: true, Delete: true})
		}
	}
}

// claim returns the one spelling of path that the plan uses, and what is there.
func (p *Plan) claim(path string) (string, []string) {
	path = filepath.Clean(disk.Resolve(path))
	if p.claimed[path] {
		p.refuse(fault.Usage, "%s is asked for twice; give each output a name of its own", Series(path))
	}
	p.claimed[path] = true
	p.roots = append(p.roots, filepath.Dir(path))
	return path, p.find(path)
}

// File plans a file that is made from many inputs. Ours recognizes an earlier one.
func (p *Plan) File(path string, ours func(path string) bool) File {
	path, existing := p.claim(path)
	p.add("", path, existingFile{ours: ours}, existing, nil)
	return File{p, path, path}
}

// Sheets plans a series of sheets. If alone is set, it is the name for a sheet
// that has no other beside it.
func (p *Plan) Sheets(series Series, alone string) *Sheets {
	s := &Sheets{plan: p}
	claim := func(path string) string {
		path, existing := p.claim(path)
		p.add("", path, existingFile{ours: IsPicture}, existing, filter(existing, IsPicture))
		return path
	}
	if alone != "" {
		s.alone = claim(alone)
	}
	s.series = Series(claim(string(series)))
	return s
}

func filter(paths []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !keep(path) || isLink(path) })
}

// isLink reports whether path is a link, which hopdenoise never makes.
func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// A Source is the folder that tasks read from.
type Source interface {
	// Path returns where the input called name is.
	Path(name string) string
	// CountPages opens the input, and returns zero if that fails.
	CountPages(name string) int
}

// Pages plans the outputs of tasks. Call it after any calls to File and Sheets.
func (p *Plan) Pages(ctx context.Context, in Source, tasks []Task, out Destination) {
	if out.stream != nil {
		for _, t := range tasks {
			p.add(in.Path(t.Input), Stream, existingFile{}, nil, nil)
		}
		return
	}
	p.roots = append(p.roots, out.dir)
	for _, t := range tasks {
		if ctx.Err() != nil {
			return
		}
		to, series := out.Path(t.Output), out.Path(string(t.Series()))
		if s, _ := SeriesOf(to); p.claimed[to] || p.claimed[string(s)] {
			p.refuse(fault.Usage, "%s would be both an image and a sheet; put the sheets in another folder", to)
		}
		existing, numbered := p.find(to), p.find(series)
		var stale []string // what an earlier run made when the input had other pages
		// Opening every input would be slow, so do it only where it matters.
		if numbered != nil || p.policy.DryRun != nil {
			switch names := t.Files(in.CountPages(t.Input)); {
			case len(names) == 1:
				stale = filter(numbered, isNumberedPage)
			case len(names) > 1:
				wanted, spare := partition(numbered, names)
				stale = append(filter(spare, isNumberedPage), filter(existing, isStampedPage)...)
				to, existing = series, wanted
			}
		}
		p.add(in.Path(t.Input), to, existingFile{ours: isPage, page: true}, existing, stale)
	}
}

// partition divides the paths of a series into those that are among the sorted
// names, and the rest.
func partition(paths, names []string) (among, rest []string) {
	for _, file := range paths {
		_, found := slices.BinarySearchFunc(names, filepath.Base(file), func(name, base string) int {
			return strings.Compare(filepath.Base(name), base)
		})
		if found {
			among = append(among, file)
		} else {
			rest = append(rest, file)
		}
	}
	return among, rest
}

// Start checks the plan. If the work may go ahead, it makes the output folders
// and clears them of a killed run's drafts. After a dry run it returns false and
// no error.
func (p *Plan) Start(ctx context.Context) (bool, error) {
	p.guardInputs(ctx)
	inTheWay := p.inTheWay(ctx)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if p.err != nil {
		return false, p.err
	}
	for _, step := range p.steps {
		p.policy.DryRun(step)
	}
	if inTheWay != nil {
		return false, inTheWay
	}
	if p.policy.DryRun != nil {
		return false, nil
	}
	slices.Sort(p.roots)
	for _, dir := range slices.Compact(p.roots) {
		// Shards share the name, so one may remove another's probe, which is harmless.
		path := filepath.Join(dir, "probe")
		probe := &draft{system: p.system, path: path, owner: path}
		if err := probe.openAside(); err != nil {
			return false, fault.New(fault.Unwritable,
				"cannot write into %s: %v; name another output folder, or check its permissions", dir, fault.Cause(err))
		}
		probe.discard()
		p.drafts = append(p.drafts, p.list(filepath.Dir(path)).drafts[draftOwner(path)]...)
	}
	for _, path := range p.drafts {
		os.Remove(path)
	}
	p.listings, p.existing, p.drafts = nil, nil, nil
	return true, nil
}

// guardInputs refuses a plan that would replace or delete an input, whatever
// links and mounts lie between the two paths.
func (p *Plan) guardInputs(ctx context.Context) {
	affected := slices.Clip(p.existing)
	for _, paths := range p.stale {
		affected = append(affected, paths...)
	}
	outputs := make(map[disk.ID]string, len(affected))
	for _, path := range affected {
		if ctx.Err() != nil {
			return
		}
		if id, err := disk.Identify(path); err == nil {
			outputs[id] = path
		}
	}
	for _, files := range p.inputFiles {
		for input := range files {
			if len(outputs) == 0 || ctx.Err() != nil {
				return
			}
			if id, err := disk.Identify(input); err == nil && outputs[id] != "" {
				p.refuse(fault.Protected,
					"the output %s is the input %s, and inputs are never written over; name another output",
					outputs[id], input)
			}
		}
	}
}

// inTheWay returns an error for the existing files that the policy does not let
// the job replace. It refuses the plan if any is a user's file below an input.
func (p *Plan) inTheWay(ctx context.Context) error {
	var blocking []string
	belowInput := map[string]bool{}
	for _, path := range p.existing {
		if ctx.Err() != nil || p.err != nil {
			return nil
		}
		dir, o := filepath.Dir(path), p.found[path]
		below, known := belowInput[dir]
		if !known {
			below = slices.ContainsFunc(disk.Ancestors(dir), func(id disk.ID) bool { return p.inputDirs[id] })
			belowInput[dir] = below
		}
		switch {
		case below && (!o.ours(path) || isLink(path)):
			p.refuse(fault.Protected,
				"%s lies in the input folder and hopdenoise did not write it, so it counts as an input, "+
					"and inputs are never written over; name another output", path)
		case !p.policy.replaces(), !o.page && p.mayReplace(path) != nil:
			blocking = append(blocking, path)
		}
	}
	switch {
	case blocking == nil:
		return nil
	case p.policy.Resume:
		return fault.New(fault.Exists,
			"%v; {Resume} replaces only what hopdenoise wrote, so name another output, or add {Overwrite}",
			&ExistError{blocking})
	}
	return fault.New(fault.Exists, "%v; name another output, or use {Overwrite}", &ExistError{blocking})
}

// mayReplace returns an error if the plan found a file at path that must stay.
func (p *Plan) mayReplace(path string) error {
	o, found := p.found[path]
	if !found || p.policy.Overwrite || p.policy.Resume && o.ours(path) && !isLink(path) {
		return nil
	}
	return fault.New(fault.Exists, "%s has no stamp to show that hopdenoise wrote it, so it is left alone; "+
		"move it away, or add {Overwrite}", path)
}

// An ExistError lists the files that a job would have had to replace.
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
	return fmt.Sprintf("%s %s already, so nothing was done", names, verb)
}
