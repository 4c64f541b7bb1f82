package batch

import (
	"maps"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A Monitor passes a job's events to its callbacks, one at a time, and keeps
// the failures. Any callback may be nil.
type Monitor struct {
	OnProgress  func(stage string, done, total int)
	OnRow       func(report.Row)
	OnUntouched func(report.Untouched)
	OnFailure   func(report.Problem)
	OnWarning   func(message string)
	// Spell is how messages name an option.
	Spell func(field string) string

	mu          sync.Mutex
	failures    []report.Problem
	failed      sync.Map                      // by path
	untouched   map[string][]report.Untouched // by name
	warned      sync.Map
	stage       string
	done, total int
}

// Fail records the first failure of the file at path, which is called name
// within its folder.
func (m *Monitor) Fail(path, name string, err error) {
	if _, again := m.failed.LoadOrStore(path, true); again {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	problem := report.Problem{
		Name: path, Input: name, Code: string(fault.CodeOf(err)), Reason: fault.Message(err, m.Spell),
	}
	m.failures = append(m.failures, problem)
	if m.OnFailure != nil {
		m.OnFailure(problem)
	}
}

// HasFailed reports whether the file at path has failed.
func (m *Monitor) HasFailed(path string) bool {
	_, failed := m.failed.Load(path)
	return failed
}

// Failures returns the failures so far, in the order in which they came.
func (m *Monitor) Failures() []report.Problem {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.failures)
}

// Warn gives a warning once. The format is that of [fault.New].
func (m *Monitor) Warn(format string, args ...any) {
	message := fault.Message(fault.New(fault.Other, format, args...), m.Spell)
	if _, again := m.warned.LoadOrStore(message, true); again || m.OnWarning == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.OnWarning(message)
}

// Finished announces the rows of a file that is done.
func (m *Monitor) Finished(rows []report.Row) {
	if m.OnRow == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, row := range rows {
		m.OnRow(row)
	}
}

// LeftAlone records the pages of one PDF that stayed as they were. A file that
// is written several times counts once.
func (m *Monitor) LeftAlone(pages []report.Untouched) {
	if len(pages) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.untouched == nil {
		m.untouched = map[string][]report.Untouched{}
	} else if m.untouched[pages[0].Name] != nil {
		return
	}
	m.untouched[pages[0].Name] = pages
	for i := 0; i < len(pages) && m.OnUntouched != nil; i++ {
		m.OnUntouched(pages[i])
	}
}

// Untouched returns the pages that were left alone so far, by the files' names.
func (m *Monitor) Untouched() (pages []report.Untouched) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(m.untouched)) {
		pages = append(pages, m.untouched[name]...)
	}
	return pages
}

// Progress says how far the named stage has come.
func (m *Monitor) Progress(stage string, done, total int) {
	m.mu.Lock()
	m.stage, m.done, m.total = stage, done, total
	m.mu.Unlock()
	m.Advance(0, 0)
}

// Advance adds to the counts of the current stage.
func (m *Monitor) Advance(done, total int) {
	if m.OnProgress == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done, m.total = m.done+done, m.total+total
	m.OnProgress(m.stage, m.done, m.total)
}
