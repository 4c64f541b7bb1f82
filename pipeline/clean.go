package pipeline

import (
	"cmp"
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
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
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
	*job
	model   model.Model
	options model.Options
	// noise, if set, is added to the page, which is then the truth to score against.
	noise *corruption
	// unrestored has the model only binarize.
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
	weights  []byte
	digest   string
	// quick says that recall costs next to nothing, and fastEncoding that outputs are compressed less.
	quick, fastEncoding bool
}

// A page is one input to a cleaner.
type page struct {
	imageio.Page
	name   string
	number int // counts from 1 in a file of several pages, and is otherwise 0
	cores  int
	// kept is the output that an earlier run wrote, if it is to stay.
	kept *hopfield.Pattern
	// mayStay says that the page can go to the output as it is, which one of a PDF
	// can. If it is a photograph, it then gives no pattern and no rows.
	mayStay bool
}

// cleaned is the output of a page's first trial, and a row for each trial.
type cleaned struct {
	page imageio.Page
	rows []report.Row
}

func (c *cleaner) clean(ctx context.Context, p page) (cleaned, error) {
	result, v := cleaned{p.Page, make([]report.Row, len(c.trials))}, record.From(p.Page)
	scale, err := c.scaleOf(p)
	if err != nil {
		return cleaned{}, err
	}
	v.Enlarge(scale)
	for _, density := range []*imageio.Resolution{&result.page.Resolution, &result.page.Aspect} {
		density.X, density.Y = density.X*float64(scale), density.Y*float64(scale) // it keeps its size on paper
	}
	if p.kept != nil && c.trustsKept {
		result.rows[0] = report.Row{Name: p.name, Page: p.number}
		if v.Restored = p.kept; v.Size() != p.kept.Size() {
			v.Noisy, v.Tones = nil, nil
		}
		v.Measure(&result.rows[0], nil)
		return result, nil
	}
	var truth *score.Truth
	if c.noise != nil {
		if p.Pattern, err = decide(ctx, p.Page, c.model, c.optionsFor(p, 1)); err != nil {
			return cleaned{}, err
		}
		if !c.unrestored {
			v.Clean, truth = p.Pattern, score.NewTruth(p.Pattern)
		}
	}
	for i, trial := range c.trials {
		row, in := &result.rows[i], p
		*row = report.Row{Name: p.name, Page: p.number, Condition: c.condition, Trial: trial}
		if c.noise != nil {
			in.Page, v.Noisy = c.noise.apply(p, max(trial, 1))
			v.Tones = in.Tones
		}
		out, err := c.restore(ctx, in, row)
		if err != nil || p.mayStay && isPhotograph(out) {
			return cleaned{}, err
		}
		if v.Noisy == nil {
			v.Noisy = out.Binarized.Pattern
		}
		v.Restored = cmp.Or(out.Pattern, v.Noisy)
		if trial <= 1 && p.kept != nil && p.kept.Size() == v.Restored.Size() {
			v.Restored = p.kept // in case someone has retouched it
		}
		row.Cleaning.Binarized = v.Tones != nil
		v.Measure(row, truth)
		if trial <= 1 {
			result.page.Pattern, result.page.Tones = v.Restored, in.Tones
			c.recorder.Show(row, v)
		}
	}
	return result, nil
}

// scaleOf returns how many times a page is enlarged, which only a grey one is.
func (c *cleaner) scaleOf(p page) (int, error) {
	scale := c.options.Scale
	switch {
	case scale <= 1:
		return 1, nil
	case p.Pattern != nil:
		c.monitor.Warn("{Scale} enlarges grey pages; those that are black and white already keep their size")
		return 1, nil
	}
	size := p.Tones.Rect.Size().Mul(scale)
	if (imageio.Options{Size: size, MaxPixels: c.Read.MaxPixels}).Validate() != nil {
		return 0, fault.New(fault.TooLarge,
			"at {Scale} %d it would be %dx%d, which is too large", scale, size.X, size.Y)
	}
	return scale, nil
}

// decide returns a page in black and white, as m binarizes it if it is not yet.
func decide(ctx context.Context, p imageio.Page, m model.Model, options model.Options) (*hopfield.Pattern, error) {
	if p.Pattern != nil || p.Tones == nil {
		return p.Pattern, nil
	}
	result, err := m.Binarize(ctx, p.Tones, options)
	return result.Pattern, err
}

func (c *cleaner) optionsFor(p page, trial int) model.Options {
	options := c.options
	options.Workers, options.Seed = p.cores, input.SeedFor(options.Seed, "recall", p.name, p.number, max(trial, 1))
	return options
}

// restore runs the model on p, and notes in row how that went.
func (c *cleaner) restore(ctx context.Context, p page, row *report.Row) (model.Result, error) {
	options := c.optionsFor(p, row.Trial)
	run := func() (model.Result, error) {
		switch {
		case c.unrestored && (p.Pattern != nil || c.noise != nil):
			return model.Result{Pattern: p.Pattern}, nil
		case c.unrestored:
			return c.model.Binarize(ctx, p.Tones, options)
		case p.Pattern == nil:
			return c.model.Clean(ctx, p.Tones, options)
		}
		return c.model.Restore(ctx, p.Pattern, options)
	}
	start := time.Now()
	result, err := run()
	if !c.unrestored {
		row.Seconds = time.Since(start).Seconds()
	}
	if err == nil && row.Trial <= 1 && c.samplesEnergy != nil && c.samplesEnergy(p) {
		options.RecordEnergy = true
		result, err = run()
	}
	record.Describe(row, result)
	return result, err
}

// memory returns the bytes that a page needs, and the most cores that it may use.
// Each core holds a tile, so a tight budget takes cores away before it fails a page.
func (c *cleaner) memory(h imageio.Header) (bytes int64, cores int) {
	options, pixels := c.options, int64(h.Size.X)*int64(h.Size.Y)
	stains := c.noise != nil && c.noise.kind == noise.Stains
	if bytes = h.Memory; stains {
		bytes += pixels * noise.StainMemory
	} else if !h.Bilevel && options.Scale > 1 {
		bytes += pixels * int64(options.Scale*options.Scale) // the original, enlarged to match
	}
	for options.Workers = c.Jobs; ; options.Workers /= 2 {
		need := bytes + model.Memory(h.Size, stains || !h.Bilevel, options)
		if need <= c.Memory || options.Workers == 1 {
			return need, options.Workers
		}
	}
}

// newCleaner checks options against m before any page is read. Effort, if nil, is
// the one that m was trained for. Call computeDigest once the cleaner is complete.
func (j *job) newCleaner(m model.Model, effort *local.Effort, options model.Options) (*cleaner, error) {
	about := m.Describe()
	options.Seed, options.Effort = j.Seed, *cmp.Or(effort, &about.Effort)
	if err := m.Check(options); err != nil {
		return nil, fault.Option(err)
	}
	if options.Effort != about.Effort && about.EffortMatters {
		j.monitor.Warn("the model was trained for {Effort} %v, so {Effort} %v may use the built-in weights; "+
			"train with {Effort} %[2]v to use yours", about.Effort, options.Effort)
	}
	c := &cleaner{
		job: j, model: m, options: options, trials: []int{0}, settings: j.settings(), weights: about.Digest,
		quick: about.Quick, fastEncoding: options.Effort == local.Fast,
		condition: report.Condition{Rule: about.Rule, Stored: about.Stored},
	}
	s := &c.settings
	s.Network, s.Updates, s.Seed = m.Kind().String(), []string{options.Update.String()}, new(j.Seed)
	s.MaxSteps, s.KeepKnown, s.ClearBorders = options.MaxSteps, options.KeepKnown, options.ClearBorders
	if options.Temperature != 0 || options.Beta != 0 {
		s.Temperatures, s.Betas = []float64{options.Temperature}, []float64{options.Beta}
	}
	if about.Rule != "" {
		s.Rules = []string{about.Rule}
	} else {
		s.Effort, s.Despeckle = options.Effort.String(), options.Despeckle.String()
	}
	if options.Scale > 1 {
		s.Scale = options.Scale
	}
	return c, nil
}

// computeDigest works out the digest for the stamps of the cleaner's pages. It covers the
// release, the settings, the weights, the noise and the mask, and no path.
func (c *cleaner) computeDigest() {
	sum := sha256.New()
	settings := c.settings
	settings.Format = "" // the output's name settles it
	// A hash takes every write, and all these can be encoded.
	_ = json.NewEncoder(sum).Encode(settings)
	fmt.Fprintln(sum, release(), c.unrestored, c.noise)
	sum.Write(c.weights)
	if c.options.Mask != nil {
		_ = imageio.Encode(sum, imageio.PBM, imageio.Page{Pattern: c.options.Mask})
	}
	c.digest = hex.EncodeToString(sum.Sum(nil)[:digestBytes])
}

const digestBytes = 16

// digestFor returns the digest for the input called name. Random choices follow
// from the name, so where any are made it counts as a setting.
func (c *cleaner) digestFor(name string) string {
	if c.options.Update == hopfield.Sync && c.options.Temperature == 0 &&
		(c.noise == nil || c.noise.rate == 0 && c.noise.kind != noise.Stains) {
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
		return nil, "", fault.New(fault.Unreadable,
			"cannot read the model %s: %v; make one with `hopdenoise train`", path, err)
	case err != nil:
		return nil, "", fault.In(path, err)
	}
	return m, hex.EncodeToString(sum.Sum(nil)), nil
}
