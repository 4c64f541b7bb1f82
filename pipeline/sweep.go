package pipeline

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

const (
	// DefaultNoise is the rate of noise that [Run] adds unless told another.
	DefaultNoise = 0.2
	// MaxTrials is the most noisy copies that may be tried of one image.
	MaxTrials = 10_000
	// maxRows is the most results of a sweep, each of which takes about a kilobyte.
	maxRows = 5_000_000
	// maxPoints is the most combinations in a sweep, each of which gets folders.
	maxPoints = 10_000
)

// RunOptions configure [Run]. Each list is a sweep, and every combination is
// tried. The zero value stores the references by the dense rule, and recalls
// them from 20% flips.
type RunOptions struct {
	Options
	// Images are clean images to corrupt in place of the references.
	Images string
	// Random, unless zero, is the size of random patterns to store in place of
	// references. Each trial draws new ones, and Stored defaults to 10.
	Random image.Point
	// Model is a file that [Train] wrote, or [Builtin], to use in place of training.
	Model string
	// Network, if nil, is the whole-image one, or the local one if there are
	// Images or stains, and no Rules or Stored.
	Network *model.Kind
	// Rules are the whole-image network's learning rules.
	Rules []hopfield.Rule
	// Stored lists numbers of reference files to store, drawn by the seed, each
	// set within the next larger, and drawn afresh for each trial. Only those
	// stored are recalled, unless Images is set. The default is all.
	Stored []int
	// Effort, Despeckle and Batches are as in [DenoiseOptions] and [TrainOptions].
	Despeckle layered.Strength
	Effort    *local.Effort
	Batches   int

	Noise     []float64
	NoiseKind noise.Kind
	// Trials is the number of noisy copies of each image. The first is kept.
	Trials   int
	Updates  []hopfield.Update
	MaxSteps int
	// Temperatures and Betas are those of [model.Options]. Only the dense rule has a β.
	Temperatures, Betas []float64
}

// complete fills in defaults and checks the options. Given is the model that
// o.Model names, if any.
func (o *RunOptions) complete(given model.Model) error {
	if err := o.completeRandom(); err != nil {
		return err
	}
	wantsWhole := len(o.Rules) > 0 || len(o.Stored) > 0
	kind := model.KindWhole
	switch {
	case given != nil && (wantsWhole || o.Batches != 0 || o.Network != nil && *o.Network != given.Kind()):
		return usage("%s is trained already (%v); leave out {Network}, {Rules}, {Stored} and {Batches}, "+
			"or leave out {Model}",
			o.Model, given)
	case given != nil:
		kind = given.Kind()
	case o.Network != nil:
		kind = *o.Network
	case (o.Images != "" || o.NoiseKind == noise.Stains) && !wantsWhole && o.Temperatures == nil && o.Betas == nil:
		kind = model.KindLocal
	}
	switch {
	case kind == model.KindLocal && wantsWhole:
		return usage("{Rules} and {Stored} are settings of the whole-image network; leave them out, " +
			"or use {Network} whole")
	case checkTrials(o.Trials) != nil:
		return checkTrials(o.Trials)
	case slices.ContainsFunc(o.Stored, func(n int) bool { return n < 1 }):
		return usage("{Stored} takes numbers of references to store, each 1 or more, such as 5,10,20")
	}
	rule := hopfield.Dense
	if given != nil {
		_ = rule.UnmarshalText([]byte(given.Describe().Rule)) // a model that has no rule ignores it
	}
	o.Network, o.Trials = &kind, max(o.Trials, 1)
	o.Rules, o.Stored = distinctOr(o.Rules, rule), distinctOr(o.Stored, 0)
	o.Updates, o.Noise = distinctOr(o.Updates, hopfield.Sync), distinctOr(o.Noise, DefaultNoise)

	if len(o.Betas) > 0 && (slices.Min(o.Betas) <= 0 || !slices.Contains(o.Rules, hopfield.Dense)) {
		return usage("{Betas} takes positive numbers, and is a setting of the dense rule")
	}
	o.Temperatures, o.Betas = distinctOr(o.Temperatures, 0), distinctOr(o.Betas, 0)
	count := len(o.Rules) * len(o.Stored) * len(o.Updates) * len(o.Noise) * len(o.Temperatures) * len(o.Betas)
	if count > maxPoints {
		return usage("the sweep has %d combinations, and the limit is %d; try fewer", count, maxPoints)
	}
	err := fault.Option(o.training(point{}).Check(false))
	for _, rate := range o.Noise {
		err = cmp.Or(err, corruption{kind: o.NoiseKind, rate: rate}.validate())
	}
	return err
}

// completeRandom checks the options that go with random patterns.
func (o *RunOptions) completeRandom() error {
	const mostPixels = 1 << 33 // a gigabyte of patterns
	if o.Random == (image.Point{}) {
		return nil
	}
	o.Stored = distinctOr(o.Stored, 10)
	switch size := (imageio.Options{Size: o.Random}); {
	case size.Validate() != nil:
		return usage("{Random} is %dx%d, which is no size for a pattern", o.Random.X, o.Random.Y)
	case o.Images != "" || o.Model != "" || o.Read.Size != (image.Point{}) || o.Read.Invert:
		return usage("{Random} makes its own patterns; leave out {Images}, {Model}, {Size} and {Invert}")
	}
	if most := min(mostPixels/int64(o.Random.X*o.Random.Y), maxRows); int64(slices.Max(o.Stored)) > most {
		return usage("{Stored} is %d, and the limit for random patterns of that size is %d", slices.Max(o.Stored), most)
	}
	return nil
}

// training returns how to train the network of a point.
func (o *RunOptions) training(p point) model.TrainOptions {
	effort := cmp.Or(o.Effort, new(local.Default))
	return model.TrainOptions{Kind: *o.Network, Rule: p.rule, Effort: *effort, Batches: o.Batches}
}

func checkTrials(trials int) error {
	if trials < 0 || trials > MaxTrials {
		return usage("{Trials} is %d; give a number from 1 to %d", trials, MaxTrials)
	}
	return nil
}

// distinctOr returns the values without repeats, or fallback if there are none.
func distinctOr[T cmp.Ordered](values []T, fallback T) []T {
	if len(values) == 0 {
		return []T{fallback}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// describe notes completed options in a report's settings.
func (o *RunOptions) describe(s *report.Settings) {
	s.Images, s.Noise, s.NoiseKind, s.Trials = o.Images, o.Noise, o.NoiseKind.String(), o.Trials
	s.Updates, s.Batches = names(o.Updates), o.Batches
	if *o.Network == model.KindWhole {
		s.Rules = names(o.Rules)
	}
	s.Temperatures, s.Betas = nil, nil
	if slices.Max(o.Temperatures) != 0 {
		s.Temperatures = o.Temperatures
	}
	if o.Betas[0] != 0 {
		s.Betas = o.Betas
	}
	if o.Random.X != 0 {
		s.Random = fmt.Sprintf("%dx%d", o.Random.X, o.Random.Y)
	}
	if o.Stored[0] != 0 {
		s.Stored = o.Stored
	}
}

func names[T fmt.Stringer](values []T) []string {
	text := make([]string, len(values))
	for i, value := range values {
		text[i] = value.String()
	}
	return text
}

// A point is one combination of a sweep's lists.
type point struct {
	rule              hopfield.Rule
	stored            int // reference files; 0 is all
	update            hopfield.Update
	noise             float64
	temperature, beta float64
}

// points lists the combinations. Those that share a network lie together.
func (o *RunOptions) points() []point {
	points := vary([]point{{}}, o.Rules, func(p *point, rule hopfield.Rule) { p.rule = rule })
	points = vary(points, o.Stored, func(p *point, stored int) { p.stored = stored })
	points = vary(points, o.Updates, func(p *point, update hopfield.Update) { p.update = update })
	points = vary(points, o.Noise, func(p *point, rate float64) { p.noise = rate })
	points = vary(points, o.Temperatures, func(p *point, t float64) { p.temperature = t })
	return slices.Compact(vary(points, o.Betas, func(p *point, beta float64) {
		if p.rule == hopfield.Dense {
			p.beta = beta
		}
	}))
}

// vary returns each point with each of the values.
func vary[T any](points []point, values []T, set func(*point, T)) (varied []point) {
	for _, p := range points {
		for _, value := range values {
			set(&p, value)
			varied = append(varied, p)
		}
	}
	return varied
}

// folderOf names the folder of a point after what the sweep varies. Without a
// sweep the name is empty.
func (o *RunOptions) folderOf(p point) string {
	var parts []string
	part := func(choices int, name string) {
		if choices > 1 {
			parts = append(parts, name)
		}
	}
	part(len(o.Rules), p.rule.String())
	part(len(o.Stored), "stored"+strconv.Itoa(p.stored))
	part(len(o.Updates), p.update.String())
	part(len(o.Noise), formatRate(p.noise))
	part(len(o.Temperatures), "t"+formatRate(p.temperature))
	if p.beta != 0 {
		part(len(o.Betas), "beta"+formatRate(p.beta))
	}
	return strings.Join(parts, "-")
}

// titleOf heads the sheets of a point.
func (o *RunOptions) titleOf(p point) string {
	title := fmt.Sprintf("%.4g%% %v noise, ", 100*p.noise, o.NoiseKind)
	if *o.Network == model.KindLocal {
		title += "local network"
	} else {
		title += p.rule.String() + " rule"
	}
	if p.stored != 0 {
		title += fmt.Sprintf(", %d stored", p.stored)
	}
	if p.temperature != 0 {
		title += ", temperature " + formatRate(p.temperature)
	}
	if p.beta != 0 {
		title += ", β " + formatRate(p.beta)
	}
	return fmt.Sprintf("%s, %v updates", title, p.update)
}
