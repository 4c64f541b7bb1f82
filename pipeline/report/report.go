// Package report holds what a job did to each image, adds it up, and writes it
// as a terminal summary, JSON, CSV or an HTML page that works offline.
//
// A [Report] is plain data. Fill one in, in any order of rows, and call its
// Write methods, none of which changes it. JSON is the form that lasts: [ReadFile]
// opens the reports of every earlier release, and [Merge] joins those of shards.
package report

import (
	"cmp"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A Report is the record of one job, or of some shards of one.
type Report struct {
	// Source is the file that [ReadFile] read, for use in messages.
	Source string `json:"-"`

	// Program is the release of hopdenoise that did the job.
	Program string `json:"program"`
	// Command is "run", "denoise" or "score".
	Command  string   `json:"command"`
	Settings Settings `json:"settings"`
	Shards   Shards   `json:"shards,omitzero"`
	// Seconds is the time by the clock, added up over shards.
	Seconds float64 `json:"seconds"`
	// Interrupted is set if the job was stopped before its end.
	Interrupted bool `json:"interrupted,omitempty"`
	// Resumed counts the inputs that were skipped as already done.
	Resumed int `json:"resumed,omitempty"`
	// PassedOver counts the files that are not images, or are earlier outputs.
	PassedOver int `json:"passed_over,omitempty"`

	// Failed lists the files that could not be read, restored or written.
	Failed []Problem `json:"failed,omitempty"`
	// Unpaired lists the files that have no partner to be scored with.
	Unpaired []Problem `json:"unpaired,omitempty"`
	// Untouched lists the pages of PDF files that were left as they were.
	Untouched []Untouched `json:"untouched,omitempty"`
	Rows      []Row       `json:"rows,omitempty"`
}

// Settings are what it takes to repeat a job. Each is named after its flag or
// argument and spelled as on the command line, with defaults filled in. Those
// that do not apply stay zero.
type Settings struct {
	References string `json:"references,omitempty"` // REFS of run
	Images     string `json:"images,omitempty"`     // --images of run
	Input      string `json:"input,omitempty"`      // IN of denoise
	Output     string `json:"output,omitempty"`     // OUT of run and denoise
	Clean      string `json:"clean,omitempty"`      // CLEAN of score
	Restored   string `json:"restored,omitempty"`   // RESTORED of score
	Noisy      string `json:"noisy,omitempty"`      // --noisy of score

	FilesFrom string `json:"files_from,omitempty"`

	Model string `json:"model,omitempty"`
	// ModelSHA256 identifies the model file wherever it is kept.
	ModelSHA256 string `json:"model_sha256,omitempty"`

	Network      string    `json:"network,omitempty"`
	Rules        []string  `json:"rule,omitempty"`
	Updates      []string  `json:"update,omitempty"`
	Stored       []int     `json:"stored,omitempty"` // numbers of references to store
	Effort       string    `json:"effort,omitempty"`
	Batches      int       `json:"batches,omitempty"`
	MaxSteps     int       `json:"max_steps,omitempty"`
	Noise        []float64 `json:"noise,omitempty"`
	NoiseKind    string    `json:"noise_kind,omitempty"`
	NoiseLevel   string    `json:"noise_level,omitempty"`
	Despeckle    string    `json:"despeckle,omitempty"`
	ClearBorders bool      `json:"clear_borders,omitempty"`
	Scale        int       `json:"scale,omitempty"`
	Mask         string    `json:"mask,omitempty"`
	KeepKnown    bool      `json:"keep_known,omitempty"`
	Temperatures []float64 `json:"temperature,omitempty"`
	Betas        []float64 `json:"beta,omitempty"`
	Random       string    `json:"random,omitempty"`
	Invert       bool      `json:"invert,omitempty"`
	Binarize     string    `json:"binarize,omitempty"`
	Size         string    `json:"size,omitempty"`
	Format       string    `json:"format,omitempty"`
	DPI          float64   `json:"dpi,omitempty"`
	Trials       int       `json:"trials,omitempty"`
	// Seed is a JSON string, since many readers round integers above 2⁵³.
	Seed *uint64 `json:"seed,omitempty,string"`
}

// MaxShards is the most shards that a job may have.
const MaxShards = 1_000_000

// Shards says which parts of a split job a report covers. The zero value is a
// job that was not split.
type Shards struct {
	Count int `json:"count"`
	// Held lists the shards covered, counted from 0, in rising order.
	Held []int `json:"held"`
}

// A Problem is a file that has no row, and why.
type Problem struct {
	// Name is the file's path, as the job was given it.
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Code is the kind of failure. Unlike Reason, it stays the same between releases.
	Code string `json:"code,omitempty"`
	// Input is what a row would have called the file.
	Input string `json:"input,omitempty"`
}

// A Condition is one point of a sweep. Rows are added up by condition, so only
// run sets one.
type Condition struct {
	// Rule is the whole-image learning rule, and empty for the local network.
	Rule   string `json:"rule,omitempty"`
	Update string `json:"update,omitempty"`
	// Stored is the number of references that the whole-image network held.
	Stored int `json:"stored,omitempty"`
	// Noise is the rate of the noise that was added.
	Noise float64 `json:"noise,omitempty"`
	// Temperature is that of Boltzmann updates, and Beta the dense rule's, if one was given.
	Temperature float64 `json:"temperature,omitempty"`
	Beta        float64 `json:"beta,omitempty"`
}

// A Row is one image or page, under one condition, in one trial.
type Row struct {
	// Name is the file's path within its folder, with forward slashes.
	Name string `json:"name"`
	// Page counts from 1 in a file of several pages, and is otherwise 0.
	Page int `json:"page,omitempty"`
	Condition
	// Trial counts from 1 if there are several, and is otherwise 0.
	Trial int `json:"trial,omitempty"`
	// Output is the restored file's path within the output folder, if it was kept.
	Output string `json:"output,omitempty"`
	// InputSHA256 and OutputSHA256 are those of the files that Name and Output name.
	InputSHA256  string `json:"input_sha256,omitempty"`
	OutputSHA256 string `json:"output_sha256,omitempty"`
	// Kept says that an earlier run wrote the output.
	Kept bool `json:"kept,omitempty"`

	// The fields from here to Overlap are set by [Row.Measure].
	Width  int `json:"width"`
	Height int `json:"height"`
	// Change leads from the noisy image to the restored one.
	Change *score.Change `json:"change,omitempty"`
	// Before, After and Median score the noisy image, the restored one, and the
	// noisy one through a 3×3 median filter.
	Before *score.Score `json:"before,omitempty"`
	After  *score.Score `json:"after,omitempty"`
	Median *score.Score `json:"median,omitempty"`

	// Overlap is that of After.
	Overlap *float64 `json:"overlap,omitempty"`

	// Ending says in a word or two how recall ended.
	Ending string `json:"ending,omitempty"`
	// Recalled names the reference that recall ended on, or on the inverse of.
	Recalled string `json:"recalled,omitempty"`
	Steps    int    `json:"steps,omitempty"`
	// Energy is the network's energy at the start and after each step, if recorded.
	Energy []float64 `json:"energy,omitempty"`
	// Seconds is the time that recall took.
	Seconds float64 `json:"seconds,omitempty"`
	// MeasuredNoise is what the local network took the noise to be.
	MeasuredNoise *Noise `json:"measured_noise,omitempty"`
	// Spared counts the regions that the local network left alone.
	Spared int `json:"spared,omitempty"`
	// Doubt, if set, says why the result should be checked by eye.
	Doubt string `json:"doubt,omitempty"`
	// Cleaning says what was done to the page, and how doubtful that was.
	Cleaning *Cleaning `json:"cleaning,omitempty"`
}

// Noise is the noise found on a page, as rates per pixel. A local.Noise
// converts to it.
type Noise struct {
	InkAdded float64 `json:"ink_added"`
	InkLost  float64 `json:"ink_lost"`
	Specks   float64 `json:"specks"`
}

// Measure sets the row's size, and each score that the images allow. Either
// truth or noisy may be nil. It panics if the sizes differ.
func (r *Row) Measure(truth *score.Truth, noisy, restored *hopfield.Pattern) {
	r.Width, r.Height = restored.Width(), restored.Height()
	if noisy != nil {
		r.Change = new(score.Diff(noisy, restored))
	}
	if truth != nil {
		r.After = new(truth.Score(restored))
		r.Overlap = new(r.After.Overlap())
	}
	if truth != nil && noisy != nil {
		r.Before, r.Median = new(truth.Score(noisy)), new(truth.Score(score.Median(noisy)))
	}
}

func (r *Row) pixels() int64 { return int64(r.Width) * int64(r.Height) }

// A rowKey tells the rows of a report apart.
type rowKey struct {
	Condition
	name        string
	page, trial int
}

func (r *Row) key() rowKey { return rowKey{r.Condition, r.Name, r.Page, r.Trial} }

func (k rowKey) compare(l rowKey) int {
	if k.Condition != l.Condition {
		return k.Condition.compare(l.Condition)
	}
	return cmp.Or(cmp.Compare(k.name, l.name), cmp.Compare(k.page, l.page), cmp.Compare(k.trial, l.trial))
}

func (c Condition) compare(d Condition) int {
	return cmp.Or(cmp.Compare(c.Rule, d.Rule), cmp.Compare(c.Update, d.Update),
		cmp.Compare(c.Stored, d.Stored), cmp.Compare(c.Noise, d.Noise),
		cmp.Compare(c.Temperature, d.Temperature), cmp.Compare(c.Beta, d.Beta))
}

// sortedRows returns the rows in the order in which they are written and added
// up, so that no output depends on which worker or shard finished first.
func (r *Report) sortedRows() []*Row {
	rows := make([]*Row, len(r.Rows))
	for i := range rows {
		rows[i] = &r.Rows[i]
	}
	slices.SortStableFunc(rows, func(a, b *Row) int { return a.key().compare(b.key()) })
	return rows
}

// listed returns problems as they are written: in order, and as valid text.
func listed(problems []Problem) []Problem {
	var list []Problem
	for _, p := range problems {
		list = append(list, Problem{validText(p.Name), validText(p.Reason), p.Code, validText(p.Input)})
	}
	slices.SortFunc(list, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason))
	})
	return list
}
