package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A cleaner takes a page to its output and rows: binarize, add noise, restore,
// measure. [Denoise] adds no noise, and [Noise] restores nothing.
type cleaner struct {
	model   model.Model
	options model.Options
	// noise, if set, is added to the page, which is then the truth to score against.
	noise *corruption
	// unrestored leaves out the model's recall.
	unrestored bool
	// trials are those to try. It is {0} for a job that has only one.
	trials    []int
	condition report.Condition
	recorder  record.Recorder
	// samplesEnergy, if set, picks the pages whose recall is repeated for its energy.
	samplesEnergy func(page) bool
	// trustsKept describes a kept page from its file, and does not clean it again.
	trustsKept bool

	// settings are those that decide pixels, and digest covers them and the weights.
	settings report.Settings
	digest   string
	// quick says that recall costs next to nothing, and hurried that the user wants speed.
	quick, hurried bool
}

// A page is one input to a cleaner.
type page struct {
	imageio.Page
	name   string
	number int // counts from 1 in a file of several pages, and is otherwise 0
	cores  int
	// kept is the output that an earlier run wrote, if it is to stay.
	kept *hopfield.Pattern
}

// cleaned is the output of a page's first trial, and a row for each trial.
type cleaned struct {
	page imageio.Page
	rows []report.Row
}

func (c *cleaner) clean(ctx context.Context, p page) (cleaned, error) {
	result := cleaned{p.Page, make([]report.Row, len(c.trials))}
	v := record.From(p.Page)
	if p.kept != nil && c.trustsKept {
		result.rows[0] = report.Row{Name: p.name, Page: p.number}
		if v.Restored = p.kept; v.Size() != p.kept.Size() {
			v.Noisy, v.Tones = nil, nil
		}
		v.Measure(&result.rows[0], nil)
		return result, nil
	}
	var truth *score.Truth
	if c.noise != nil && !c.unrestored {
		v.Clean, truth = p.Pattern, score.NewTruth(p.Pattern)
	}
	for i, trial := range c.trials {
		row := &result.rows[i]
		*row = report.Row{Name: p.name, Page: p.number, Condition: c.condition, Trial: trial}
		if c.noise != nil {
			v.Noisy, v.Tones = c.noise.apply(p, max(trial, 1)), nil
		}
		var err error
		if v.Restored, err = c.restore(ctx, p, v.Noisy, row); err != nil {
			return cleaned{}, err
		}
		if trial <= 1 && p.kept != nil && p.kept.Size() == v.Restored.Size() {
			v.Restored = p.kept // in case someone has retouched it
		}
		row.Cleaning = &report.Cleaning{Binarized: v.Tones != nil}
		v.Measure(row, truth)
		if trial <= 1 {
			result.page.Pattern = v.Restored
			c.recorder.Show(row, v)
		}
	}
	return result, nil
}

// restore recalls from noisy, and notes in row how that went.
func (c *cleaner) restore(ctx context.Context, p page, noisy *hopfield.Pattern, row *report.Row) (*hopfield.Pattern, error) {
	if c.unrestored {
		return noisy, nil
	}
	options := c.options
	options.Workers, options.Seed = p.cores, input.SeedFor(options.Seed, "recall", p.name, p.number, max(row.Trial, 1))
	start := time.Now()
	result, err := c.model.Restore(ctx, noisy, options)
	if err != nil {
		return nil, err
	}
	row.Seconds, row.Steps, row.Energy = time.Since(start).Seconds(), result.Steps, result.Energy
	if recall := result.Recall; recall != nil {
		row.Ending, row.Recalled, row.Doubt = recall.Ending.String(), recall.Reference, recall.Doubt.Reason()
	}
	if cleaning := result.Cleaning; cleaning != nil {
		row.MeasuredNoise, row.Spared = &report.Noise{InkAdded: cleaning.Noise.InkAdded, InkLost: cleaning.Noise.InkLost}, cleaning.Spared
	}
	if row.Trial <= 1 && c.samplesEnergy != nil && c.samplesEnergy(p) {
		options.RecordEnergy = true
		again, err := c.model.Restore(ctx, noisy, options)
		if row.Energy = again.Energy; err != nil {
			return nil, err
		}
	}
	return result.Pattern, nil
}

// newCleaner checks options against m before any page is read. Effort, if nil, is
// the one that m was trained for. Call seal once the cleaner is complete.
func (j *job) newCleaner(m model.Model, effort *local.Effort, options model.Options) (*cleaner, error) {
	if err := checkRecall(m.Kind(), effort, options); err != nil {
		return nil, err
	}
	options.Seed = j.Seed
	c := &cleaner{model: m, options: options, trials: []int{0}, settings: j.settings()}
	s := &c.settings
	s.Network, s.MaxSteps, s.Seed, s.KeepKnown = m.Kind().String(), options.MaxSteps, new(j.Seed), options.KeepKnown
	s.Updates = []string{options.Update.String()}
	switch m := m.(type) {
	case model.Local:
		c.options.Effort = m.Network.Effort()
		if effort != nil && *effort != c.options.Effort && m.Network.Trained() {
			j.monitor.Warn("the model was trained for {Effort} %v, so {Effort} %v uses the built-in weights; "+
				"train with {Effort} %[2]v to use yours", c.options.Effort, *effort)
		}
		if effort != nil {
			c.options.Effort = *effort
		}
		s.Effort, c.hurried = c.options.Effort.String(), c.options.Effort == local.Fast
	case model.Whole:
		c.quick, s.Rules = true, []string{m.Memory.Rule().String()}
		c.condition.Rule, c.condition.Stored = s.Rules[0], m.Memory.Len()
		if options.Mask != nil {
			if _, err := m.Memory.Network(options.Mask.Size()); err != nil {
				return nil, fault.In("the mask", err)
			}
		}
	}
	return c, nil
}

// checkRecall refuses options that a kind of network would fail on or ignore.
func checkRecall(kind model.Kind, effort *local.Effort, o model.Options) error {
	switch whole := kind == model.KindWhole; {
	case o.MaxSteps < 0:
		return usage("{MaxSteps} is %d; give a number of steps, or 0 for the default", o.MaxSteps)
	case whole && effort != nil && *effort != local.Default:
		return usage("{Effort} is a setting of the local network, and this is the whole-image one; " +
			"leave it out, or use a local network")
	case !whole && o.Mask != nil:
		return usage("{Mask} fills a region from a stored image, and the local network stores none; " +
			"give a {Model} that was trained with {Network} whole")
	case !whole && o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return usage("the local network has no %v schedule; use {Update} sync or async", o.Update)
	}
	return nil
}

// seal works out the digest for the stamps of the cleaner's pages. It covers the
// release, the settings, the weights, the noise and the mask, and no path.
func (c *cleaner) seal() {
	sum := sha256.New()
	settings := c.settings
	settings.Format = "" // the output's name settles it
	// A hash takes every write, and all these can be encoded.
	_ = json.NewEncoder(sum).Encode(settings)
	fmt.Fprintln(sum, release(), c.unrestored, c.noise)
	_ = model.Write(sum, c.model)
	if c.options.Mask != nil {
		_ = imageio.Encode(sum, imageio.PBM, imageio.Page{Pattern: c.options.Mask})
	}
	c.digest = hex.EncodeToString(sum.Sum(nil)[:digestBytes])
}

const digestBytes = 16

// digestFor returns the digest for the input called name. Random choices follow
// from the name, so where any are made it counts as a setting.
func (c *cleaner) digestFor(name string) string {
	if c.options.Update == hopfield.Sync && (c.noise == nil || c.noise.rate == 0) {
		return c.digest
	}
	sum := sha256.Sum256([]byte(c.digest + name))
	return hex.EncodeToString(sum[:digestBytes])
}

// release returns the version of this module in the running program.
var release = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if strings.HasPrefix(reflect.TypeFor[cleaner]().PkgPath(), module.Path+"/") {
				return module.Version
			}
		}
	}
	return ""
})

// readModel reads and protects the model file at path, and returns it with the
// file's SHA-256. An empty path is [Builtin].
func (j *job) readModel(ctx context.Context, path string) (model.Model, string, error) {
	if path == "" || path == Builtin {
		return model.Builtin(), "", nil
	}
	j.protect(path)
	sum := sha256.New()
	m, err := input.Consume(ctx, path, j.Stdin, func(r io.Reader) (model.Model, error) {
		return model.ReadContext(ctx, io.TeeReader(r, sum))
	})
	switch {
	case fault.CodeOf(err) == fault.Unreadable:
		return nil, "", fault.New(fault.Unreadable, "cannot read the model %s: %v; make one with `hopdenoise train`", path, err)
	case err != nil:
		return nil, "", fault.In(path, err)
	}
	return m, hex.EncodeToString(sum.Sum(nil)), nil
}
