package pipeline

import (
	"context"
	"strconv"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// DenoiseOptions configure [Denoise]. The zero value cleans pages with the
// built-in networks.
type DenoiseOptions struct {
	Options
	Records
	// Model is a file that [Train] wrote. The default is [Builtin].
	Model string
	// Effort is the local network's speed against its accuracy. If nil, it is
	// the effort that the model was trained for.
	Effort *local.Effort
	// NoiseLevel is the flip probability. If nil, it is measured on each page.
	// At zero, pages are binarized and nothing else changes.
	NoiseLevel *float64
	// Despeckle says how readily marks are removed as dirt.
	Despeckle layered.Strength
	// ClearBorders whitens the black margins that a scanner leaves around a sheet.
	ClearBorders bool
	// Scale, from 2 up, enlarges grey pages as they are binarized. They keep their size on paper.
	Scale  int
	Update hopfield.Update
	// MaxSteps limits recall; see [model.Options].
	MaxSteps int
	// Mask is an image that is black over a torn or covered region, which a
	// whole-image model fills in from its references.
	Mask string
	// KeepKnown leaves the pixels outside Mask exactly as they are.
	KeepKnown bool
}

// Denoise restores the images at in, and writes them to out. A folder with no
// images is no error.
func Denoise(ctx context.Context, in, out string, o DenoiseOptions) (*report.Report, error) {
	j, err := newJob(o.Options)
	if err != nil {
		return nil, err
	}
	m, modelSum, err := j.readModel(ctx, o.Model)
	if err != nil {
		return nil, err
	}
	cleaner, err := o.cleaner(j, m)
	if err != nil {
		return nil, err
	}
	c, err := j.route(ctx, in, out, input.Options{Outputs: []string{o.Sheets}, Exclude: []string{o.Mask}})
	if err != nil {
		return nil, err
	}
	r := &report.Report{Command: "denoise", Settings: cleaner.settings}
	s := &r.Settings
	s.Input, s.Output, s.FilesFrom, s.Mask, s.Model, s.ModelSHA256 = in, out, o.FilesFrom, o.Mask, o.Model, modelSum

	records := &cleaner.recorder
	if records.Reports, err = record.PlanReports(j.plan, o.Reports, true); err != nil {
		return nil, err
	}
	records.Sheets = record.PlanSheets(j.plan, o.Sheets, j.Shard.Suffix(),
		sheet.Options{Title: in, Columns: []string{"before", "after"}, Workers: j.Jobs})
	defer records.Sheets.Close()
	c.planOutputs(ctx)
	if ok, err := j.plan.Start(ctx); !ok {
		return unstarted(r, err)
	}

	// A file does not hold the network's doubts, so a page that someone is going
	// to look at is cleaned again, as is one whose recall costs next to nothing.
	cleaner.trustsKept = !records.WantsImages() && !cleaner.quick
	c.stage, c.cleaner, c.keepRows = "cleaning", cleaner, true
	c.keptRows = len(o.Reports) > 0 || o.Sheets != "" || o.OnRow != nil
	result := c.run(ctx)
	if r.Rows = result.rows; !c.keptRows {
		r.Resumed = result.kept
	}
	return j.finish(ctx, r, records.Reports, records.Sheets.Write(ctx, j.monitor))
}

// cleaner returns the cleaner that the options ask for.
func (o *DenoiseOptions) cleaner(j *job, m model.Model) (*cleaner, error) {
	if o.Scale > 1 && o.Read.Binarize != imageio.Auto {
		return nil, usage("{Scale} is the work of the network that binarizes; leave out {Binarize}, or use {Size}")
	}
	recall, level := model.Options{
		Update: o.Update, MaxSteps: o.MaxSteps, KeepKnown: o.KeepKnown,
		Despeckle: o.Despeckle, ClearBorders: o.ClearBorders, Scale: o.Scale,
	}, "auto"
	if rate := o.NoiseLevel; rate != nil {
		if !(0 <= *rate && *rate < 0.5) {
			return nil, usage("{NoiseLevel} is %v; give auto, or a flip probability from 0 to below 0.5, "+
				"such as 0.05 or 5%%", *rate)
		}
		recall.Noise, level = new(local.Flips(*rate)), formatRate(*rate)
	}
	var err error
	if recall.Mask, err = o.readMask(j); err != nil {
		return nil, err
	}
	c, err := j.newCleaner(m, o.Effort, recall)
	if err != nil {
		return nil, err
	}
	// Where energy costs several times the recall, only Run records it.
	c.options.RecordEnergy = c.quick && len(o.Reports) > 0
	c.condition, c.settings.NoiseLevel = report.Condition{}, level
	c.unrestored = o.NoiseLevel != nil && *o.NoiseLevel == 0 && !o.ClearBorders
	c.computeDigest()
	return c, nil
}

func (o *DenoiseOptions) readMask(j *job) (*hopfield.Pattern, error) {
	switch {
	case o.Mask == "" && o.KeepKnown:
		return nil, usage("{KeepKnown} keeps the pixels outside a mask; give one with {Mask}")
	case o.Mask == "":
		return nil, nil
	}
	j.protect(o.Mask)
	mask, err := readImage("mask", o.Mask, imageio.Options{Size: o.Read.Size, Password: o.Read.Password})
	if err != nil {
		return nil, err
	}
	if ink := mask.Pattern.InkCount(); ink == 0 || ink == mask.Pattern.Len() {
		return nil, usage("the mask %s is all one colour; make it black over the region to repair, and white elsewhere",
			o.Mask)
	}
	return mask.Pattern, nil
}

func formatRate(rate float64) string { return strconv.FormatFloat(rate, 'f', -1, 64) }
