package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// Run does a whole experiment: it trains on the clean images at refs, adds noise
// to them, recalls, and measures. It writes the folders noisy, restored and
// sheets, and report.json, report.csv and report.html, into the folder out.
// A sweep gives each of its points a folder within those three, and a shard K/N
// adds -KofN to the names of its reports and sheets.
func Run(ctx context.Context, refs, out string, options RunOptions) (*report.Report, error) {
	j, err := newJob("run", options.Options)
	if err != nil {
		return nil, err
	}
	if out == "" || out == Stream {
		return nil, errors.New("run writes images, sheets and reports; name a folder for them")
	}
	e := &experiment{job: j, options: options, out: out}
	if err := e.readInputs(ctx, refs); err != nil {
		return nil, err
	}
	if ok, err := e.plan().start([]*folder{e.refs, e.images}, options.Model); !ok {
		return j.unstarted(err)
	}
	if e.model == nil {
		if e.files, err = j.readReferences(ctx, e.refs, *e.options.Network); err != nil {
			return nil, err
		}
	}
	// The networks come first, since a refusal must find nothing written.
	for i := range e.legs {
		if err := e.prepare(ctx, i); err != nil {
			return nil, err
		}
	}
	for _, c := range e.corruptions {
		j.convert(ctx, c)
	}
	for i := 0; i < len(e.legs) && err == nil && ctx.Err() == nil; i++ {
		err = e.measure(ctx, e.legs[i])
	}
	return j.finish(ctx, e.reports, err)
}

// An experiment is the state of one call of Run.
type experiment struct {
	*job
	options      RunOptions
	out          string
	refs, images *folder
	model        model.Model // given, or nil
	files        []referenceFile

	corruptions []conversion
	legs        []leg
	reports     *reportFiles
}

// A leg is the work at one point of the sweep.
type leg struct {
	point
	folder    string
	tasks     []task
	album     *album
	restorer  restorer
	condition report.Condition
}

func (e *experiment) dir(kind, folder string) string { return filepath.Join(e.out, kind, folder) }

func (e *experiment) readInputs(ctx context.Context, refs string) (err error) {
	o := &e.options
	if o.Model != "" {
		if e.model, err = e.readModel(ctx, o.Model); err != nil {
			return err
		}
	}
	if err := o.settle(e.model); err != nil {
		return err
	}
	o.describe(&e.report.Settings)
	e.report.Settings.References, e.report.Settings.Output = refs, e.out

	paths := []string{refs}
	if o.Images != "" {
		paths = append(paths, o.Images)
	}
	folders, err := e.readFolders(paths, e.out)
	if err != nil {
		return err
	}
	e.refs, e.images = folders[0], folders[len(folders)-1]
	if most := slices.Max(o.Stored); most > len(e.refs.images) {
		return fmt.Errorf("--stored asks for %d references, and %s has %d; ask for no more than that", most, refs, len(e.refs.images))
	}
	return nil
}

// storedAt reports which reference files the network of a point holds.
func (e *experiment) storedAt(p point) func(name string) bool {
	if p.stored == 0 {
		return func(string) bool { return true }
	}
	chosen := e.shuffled(e.refs.images)[:p.stored]
	slices.Sort(chosen)
	return func(name string) bool {
		_, found := slices.BinarySearch(chosen, name)
		return found
	}
}

func (e *experiment) plan() *plan {
	o, plan := &e.options, e.newPlan()
	e.reports = plan.reports(reportsIn(e.out, e.Shard))
	tasks := e.share(nameOutputs(e.images.images, e.Format))
	for _, rate := range o.Noise {
		to := destination{dir: e.dir("noisy", "")}
		if len(o.Noise) > 1 {
			to.dir = e.dir("noisy", formatRate(rate))
		}
		plan.images(e.images, tasks, to)
		c := corruption{o.NoiseKind, rate, e.Seed}.conversion(e.images, tasks, to)
		c.revisit = true // to confirm that a kept copy has the noise that is measured
		e.corruptions = append(e.corruptions, c)
	}
	for _, p := range o.points() {
		l := leg{point: p, folder: o.folderOf(p), tasks: tasks}
		if p.stored != 0 && o.Images == "" {
			isStored := e.storedAt(p)
			l.tasks = slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return !isStored(t.input) })
		}
		l.album = plan.album(sheetsIn(e.dir("sheets", l.folder), e.Shard), sheet.Options{
			Title:       o.titleOf(p),
			Columns:     []string{"clean", "noisy", "restored"},
			Comparisons: []sheet.Comparison{{Label: "errors", From: 0, To: 2}},
		})
		plan.images(e.images, l.tasks, destination{dir: e.dir("restored", l.folder)})
		e.legs = append(e.legs, l)
	}
	return plan
}

// prepare gives leg i its network, which it may share with the leg before.
func (e *experiment) prepare(ctx context.Context, i int) (err error) {
	o, l, m := &e.options, &e.legs[i], e.model
	switch {
	case m != nil:
	case i > 0 && e.legs[i-1].rule == l.rule && e.legs[i-1].stored == l.stored:
		m = e.legs[i-1].restorer.model
	case *o.Network == model.KindLocal:
		effort := local.Default
		if o.Effort != nil {
			effort = *o.Effort
		}
		m, _, err = e.learn(ctx, e.files, effort, o.Batches)
	default:
		isStored := e.storedAt(l.point)
		m, err = e.store(ctx, slices.DeleteFunc(slices.Clone(e.files), func(f referenceFile) bool { return !isStored(f.name) }), l.rule)
		if err == nil && len(o.Rules) == 1 && len(o.Stored) == 1 { // a sweep is there to show it
			err = e.checkFit(ctx, m)
		}
	}
	if err != nil {
		return err
	}
	l.condition = report.Condition{Update: l.update.String(), Noise: l.noise}
	if whole, ok := m.(model.Whole); ok {
		l.condition.Rule, l.condition.Stored = l.rule.String(), whole.Memory.Len()
	}
	recall := model.Options{Update: l.update, MaxSteps: o.MaxSteps, RecordEnergy: m.Kind() == model.KindWhole}
	l.restorer, err = e.newRestorer(m, o.Effort, recall)
	return err
}

// measure recalls and scores every trial of a leg, and writes its sheets.
func (e *experiment) measure(ctx context.Context, l leg) error {
	defer l.album.close()
	stage := "recalling"
	if l.folder != "" {
		stage += " " + l.folder
	}
	e.convert(ctx, conversion{
		stage: stage, in: e.images, tasks: l.tasks, to: destination{dir: e.dir("restored", l.folder)}, revisit: true,
		change: func(ctx context.Context, p page) (*hopfield.Pattern, []report.Row, error) { return e.try(ctx, l, p) },
	})
	return l.album.write(ctx)
}

// try returns a row for each trial on a page, and what the first one restored.
func (e *experiment) try(ctx context.Context, l leg, p page) (first *hopfield.Pattern, rows []report.Row, err error) {
	damage, truth := corruption{e.options.NoiseKind, l.noise, e.Seed}, score.NewTruth(p.Pattern)
	rows = make([]report.Row, e.options.Trials)
	for i := range rows {
		row := &rows[i]
		*row = report.Row{Name: p.name, Page: p.number, Condition: l.condition}
		if len(rows) > 1 {
			row.Trial = i + 1
		}
		noisy := damage.apply(p, i+1)
		restored, err := l.restorer.restore(ctx, noisy, p.cores, row)
		if err == nil && i == 0 {
			err = p.confirm(restored)
		}
		if err == nil && i == 0 && e.samplesEnergy(p) {
			err = l.restorer.addEnergy(ctx, noisy, p.cores, row)
		}
		if err != nil {
			return nil, nil, err
		}
		row.Measure(truth, noisy, restored)
		if i == 0 {
			first, row.Output = restored, path.Join("restored", l.folder, p.output)
			e.reports.show(row, p.Pattern, noisy, restored)
			l.album.addRow(row, p.Pattern, noisy, restored)
		}
	}
	return first, rows, nil
}

// samplesEnergy picks the pages whose energy under the local network is recorded,
// which costs several times their recall: the first page of the first few files.
// The choice is the same however the job is split into shards.
func (e *experiment) samplesEnergy(p page) bool {
	const sampled = 4
	names := e.images.images
	return *e.options.Network == model.KindLocal && p.number <= 1 && slices.Contains(names[:min(sampled, len(names))], p.name)
}
