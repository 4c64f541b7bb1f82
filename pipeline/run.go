package pipeline

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// Run does a whole experiment: it trains on the clean images at refs, adds noise
// to them, recalls, and measures. It writes the folders noisy, restored and
// sheets, report.json, report.csv and report.html, and each chart as an SVG file,
// into the folder out. With [RunOptions.Random], refs is empty.
//
// A sweep gives each of its points a folder within those three, and a shard K/N
// adds -KofN to the names of its reports and sheets.
func Run(ctx context.Context, refs, out string, options RunOptions) (*report.Report, error) {
	j, err := newJob(options.Options)
	if err != nil {
		return nil, err
	}
	if out == "" || out == Stream {
		return nil, usage("run writes images, sheets and reports; name a folder for them")
	}
	e := &experiment{job: j, options: options, out: disk.Resolve(out)}
	r := &report.Report{Command: "run"}
	modelSum, err := e.readInputs(ctx, refs)
	if err == nil {
		err = e.planOutputs(ctx)
	}
	if err != nil {
		return nil, err
	}
	if ok, err := j.plan.Start(ctx); !ok {
		return unstarted(r, err)
	}
	// The networks come first, since a refusal must find nothing written.
	if err := e.train(ctx); err != nil {
		return nil, err
	}
	r.Settings = e.conditions[0].cleaner.settings
	s := &r.Settings
	s.References, s.Output, s.Model, s.ModelSHA256 = refs, out, options.Model, modelSum
	e.options.describe(s)

	for _, c := range e.noisyCopies {
		c.run(ctx)
	}
	var errs []error
	for i := 0; i < len(e.conditions) && ctx.Err() == nil; i++ {
		rows, err := e.measure(ctx, e.conditions[i])
		r.Rows, errs = append(r.Rows, rows...), append(errs, err)
	}
	return j.finish(ctx, r, e.reports, errors.Join(errs...))
}

// An experiment is the state of one call of Run.
type experiment struct {
	*job
	options      RunOptions
	out          string
	refs, images *input.Folder
	tasks        []output.Task
	model        model.Model // given, or nil
	references   []exampleFile

	noisyCopies []*conversion
	conditions  []*condition
	reports     *record.Reports
}

// A condition is the work at one point of the sweep.
type condition struct {
	point
	conversion
	sheets *record.Sheets
}

// readInputs returns the SHA-256 of the model file, if there is one.
func (e *experiment) readInputs(ctx context.Context, refs string) (modelSum string, err error) {
	o := &e.options
	if o.Model != "" {
		if e.model, modelSum, err = e.readModel(ctx, o.Model); err != nil {
			return "", err
		}
	}
	if err := o.complete(e.model); err != nil {
		return "", err
	}
	if err := e.listInputs(ctx, refs); err != nil {
		return "", err
	}
	e.tasks = e.images.Tasks(output.Folder(e.out), e.Format, e.Shard)
	if most := slices.Max(o.Stored); most > len(e.refs.Images) {
		return "", usage("{Stored} asks for %d references, and %s has %d; ask for no more than that",
			most, refs, len(e.refs.Images))
	}
	rows := 0
	for _, p := range o.points() {
		if p.stored == 0 || o.Images != "" {
			rows += o.Trials * len(e.tasks)
		} else {
			rows += o.Trials * p.stored / max(e.Shard.Count, 1)
		}
	}
	if rows > max(maxRows, len(e.tasks)) {
		return "", usage("that makes %d results, and the limit is %d; ask for fewer {Trials}, "+
			"or split the job with {Shard}",
			rows, maxRows)
	}
	return modelSum, nil
}

func (e *experiment) listInputs(ctx context.Context, refs string) error {
	o, paths := &e.options, []string{refs}
	switch {
	case o.Random.X != 0 && refs != "":
		return usage("{Random} takes the place of the references; leave out %s", refs)
	case o.Random.X != 0:
		e.refs = e.randomPatterns(1)
		e.images = e.refs
		return nil
	case o.Images != "":
		paths = append(paths, o.Images)
	}
	folders, err := e.listEach(ctx, paths, input.Options{Outputs: []string{e.out}, SkipOutputs: true})
	if err == nil {
		e.refs, e.images = folders[0], folders[len(folders)-1]
	}
	return err
}

func (e *experiment) randomPatterns(trial int) *input.Folder {
	return input.Random(e.options.Random, slices.Max(e.options.Stored), e.Seed, trial)
}

// storedAt reports which reference files the network of a point holds in a trial.
func (e *experiment) storedAt(p point, trial int) func(name string) bool {
	if p.stored == 0 {
		return func(string) bool { return true }
	}
	chosen := slices.Clone(e.refs.Images)
	input.Shuffle(chosen, func(name string) string { return name }, e.Seed, trial)
	chosen = chosen[:p.stored]
	slices.Sort(chosen)
	return func(name string) bool {
		_, found := slices.BinarySearch(chosen, name)
		return found
	}
}

// tasksAt returns the images that are recalled at a point in a trial.
func (e *experiment) tasksAt(p point, trial int) []output.Task {
	if p.stored == 0 || e.options.Images != "" {
		return e.tasks
	}
	isStored := e.storedAt(p, trial)
	return slices.DeleteFunc(slices.Clone(e.tasks), func(t output.Task) bool { return !isStored(t.Input) })
}

func (e *experiment) planOutputs(ctx context.Context) (err error) {
	o := &e.options
	if e.reports, err = record.PlanReports(e.plan, record.ReportsIn(e.out, e.Shard.Suffix()), true); err != nil {
		return err
	}
	if e.Shard.Count <= 1 {
		e.reports.AddCharts(e.plan, e.out)
	}
	for _, rate := range o.Noise {
		damage := corruption{o.NoiseKind, rate, e.Seed}
		c := &conversion{job: e.job, stage: "adding noise", in: e.images, folder: "noisy"}
		c.tasks = e.images.Tasks(output.Folder(e.out), damage.format(e.Format), e.Shard)
		if len(o.Noise) > 1 {
			c.folder = path.Join(c.folder, formatRate(rate))
		}
		if c.cleaner, err = e.newCorrupter(damage); err != nil {
			return err
		}
		c.to = output.Folder(filepath.Join(e.out, c.folder))
		c.planOutputs(ctx)
		e.noisyCopies = append(e.noisyCopies, c)
	}
	for _, p := range o.points() {
		folder := o.folderOf(p)
		c := &condition{point: p, conversion: conversion{
			job: e.job, stage: "recalling " + folder, in: e.images, tasks: e.tasksAt(p, 1),
			folder: path.Join("restored", folder), to: output.Folder(filepath.Join(e.out, "restored", folder)),
			keepRows: true, announceRows: true, keptRows: true,
		}}
		c.sheets = record.PlanSheets(e.plan, filepath.Join(e.out, "sheets", folder), e.Shard.Suffix(), sheet.Options{
			Title: o.titleOf(p), Columns: []string{"clean", "noisy", "restored"}, Workers: e.Jobs,
			Comparisons: []sheet.Comparison{{Label: "errors", From: 0, To: 2}},
		})
		c.planOutputs(ctx)
		e.conditions = append(e.conditions, c)
	}
	return nil
}

// train gives each condition its cleaner. Neighbours may share a network.
func (e *experiment) train(ctx context.Context) (err error) {
	o, m := &e.options, e.model
	if m == nil {
		if e.references, err = references(e.job, e.refs).readExamples(ctx, *o.Network); err != nil {
			return err
		}
	}
	for i, c := range e.conditions {
		if e.model == nil && (i == 0 || e.conditions[i-1].rule != c.rule || e.conditions[i-1].stored != c.stored) {
			if m, err = e.networkAt(ctx, c.point, 1); err != nil {
				return err
			}
		}
		if c.cleaner, err = e.cleanerAt(c.point, m); err != nil {
			return err
		}
		c.cleaner.recorder = record.Recorder{Reports: e.reports, Sheets: c.sheets}
		c.cleaner.computeDigest()
	}
	if e.model == nil && len(o.Rules) == 1 && len(o.Stored) == 1 { // a sweep is there to show it
		return e.checkFit(ctx, m)
	}
	return nil
}

// networkAt trains the network of a point for a trial.
func (e *experiment) networkAt(ctx context.Context, p point, trial int) (model.Model, error) {
	o, isStored := &e.options, e.storedAt(p, trial)
	files := slices.DeleteFunc(slices.Clone(e.references), func(f exampleFile) bool { return !isStored(f.name) })
	if o.Random.X != 0 && trial > 1 {
		drawn := references(e.job, e.randomPatterns(trial))
		drawn.matches = slices.DeleteFunc(drawn.matches, func(m input.Match) bool { return !isStored(m.Name()) })
		var err error
		if files, err = drawn.readExamples(ctx, *o.Network); err != nil {
			return nil, err
		}
	}
	trained, err := e.learn(ctx, files, o.training(p))
	return trained.Model, err
}

// cleanerAt returns the cleaner for a point, set for all the trials.
func (e *experiment) cleanerAt(p point, m model.Model) (*cleaner, error) {
	o := &e.options
	c, err := e.newCleaner(m, o.Effort, model.Options{
		Update: p.update, MaxSteps: o.MaxSteps, Despeckle: o.Despeckle, Temperature: p.temperature, Beta: p.beta,
	})
	if err != nil {
		return nil, err
	}
	c.noise = &corruption{o.NoiseKind, p.noise, e.Seed}
	c.condition.Update, c.condition.Noise = p.update.String(), p.noise
	c.condition.Temperature, c.condition.Beta = p.temperature, p.beta
	if c.options.RecordEnergy = c.quick; !c.quick {
		c.samplesEnergy = e.samplesEnergy
	}
	if o.Trials > 1 {
		c.trials = make([]int, o.Trials)
		for i := range c.trials {
			c.trials[i] = i + 1
		}
	}
	return c, nil
}

// measure recalls and scores every trial of a condition, and writes its sheets.
// If the references are drawn, each trial draws its own, or the confidence
// intervals would leave out the luck of that draw.
func (e *experiment) measure(ctx context.Context, c *condition) ([]report.Row, error) {
	defer c.sheets.Close()
	var later []int
	if c.stored != 0 && c.stored < len(e.refs.Images) || e.options.Random.X != 0 {
		c.cleaner.trials, later = c.cleaner.trials[:1], c.cleaner.trials[1:]
	}
	rows := c.run(ctx).rows
	for _, trial := range later {
		again := c.conversion
		again.tasks, again.unwritten = e.tasksAt(c.point, trial), true
		if e.options.Random.X != 0 {
			again.in = e.randomPatterns(trial)
		}
		m, err := e.networkAt(ctx, c.point, trial)
		if err == nil {
			again.cleaner, err = e.cleanerAt(c.point, m)
		}
		if err != nil {
			return rows, err
		}
		again.cleaner.trials = []int{trial}
		rows = append(rows, again.run(ctx).rows...)
	}
	return rows, c.sheets.Write(ctx, e.monitor)
}

// samplesEnergy picks the pages whose energy is recorded where that costs several
// times their recall: the first page of the first few files. The choice is the
// same however the job is split into shards.
func (e *experiment) samplesEnergy(p page) bool {
	const sampled = 4
	names := e.images.Images
	return p.number <= 1 && slices.Contains(names[:min(sampled, len(names))], p.name)
}
