package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// DenoiseOptions configure [Denoise]. The zero value cleans pages with the
// built-in local network.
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
	Update     hopfield.Update
	// MaxSteps limits recall; see [model.Options].
	MaxSteps int
	// Mask is an image that is black over a torn or covered region, which a
	// whole-image model fills in from its references.
	Mask string
	// KeepKnown leaves the pixels outside Mask exactly as they are.
	KeepKnown bool
}

// Denoise restores the images at in, and writes them to out.
func Denoise(ctx context.Context, in, out string, options DenoiseOptions) (*report.Report, error) {
	j, err := newJob("denoise", options.Options)
	if err != nil {
		return nil, err
	}
	restorer, err := j.denoiser(ctx, options)
	if err != nil {
		return nil, err
	}
	inputs, err := j.readFolder(in, out, options.Sheets)
	if err != nil {
		return nil, err
	}
	inputs.leaveOut(options.Mask)
	tasks, to, err := j.route(inputs, out)
	if err != nil {
		return nil, err
	}
	j.report.Settings.Input, j.report.Settings.Output = in, out

	plan := j.newPlan()
	reports := plan.reports(options.Reports)
	album := plan.album(sheetsIn(options.Sheets, j.Shard), sheet.Options{Title: in, Columns: []string{"before", "after"}})
	defer album.close()
	plan.images(inputs, tasks, to)
	if ok, err := plan.start([]*folder{inputs}, options.Model, options.Mask); !ok {
		return j.unstarted(err)
	}

	asIs := options.NoiseLevel != nil && *options.NoiseLevel == 0
	j.report.Rows = slices.Grow(j.report.Rows, len(tasks))
	j.convert(ctx, conversion{
		stage: "cleaning", in: inputs, tasks: tasks, to: to,
		revisit: len(options.Reports) > 0 || options.Sheets != "",
		change: func(ctx context.Context, p page) (restored *hopfield.Pattern, rows []report.Row, err error) {
			rows = []report.Row{{Name: p.name, Page: p.number, Output: p.output}}
			row := &rows[0]
			switch {
			case asIs:
				restored = p.Pattern
			case p.earlier != nil && restorer.model.Kind() == model.KindLocal:
				// Whole-image recall is quick, and is repeated so that no doubt goes unsaid.
				restored = p.earlier
			default:
				if restored, err = restorer.restore(ctx, p.Pattern, p.cores, row); err != nil {
					return nil, nil, err
				}
			}
			if err := p.confirm(restored); err != nil {
				return nil, nil, err
			}
			row.Measure(nil, p.Pattern, restored)
			reports.show(row, nil, p.Pattern, restored)
			album.addRow(row, p.Pattern, restored)
			return restored, rows, nil
		},
	})
	return j.finish(ctx, reports, album.write(ctx))
}

// denoiser reads the model and mask that options name.
func (j *job) denoiser(ctx context.Context, o DenoiseOptions) (r restorer, err error) {
	recall := model.Options{Update: o.Update, MaxSteps: o.MaxSteps, KeepKnown: o.KeepKnown}
	settings := &j.report.Settings
	settings.Updates, settings.NoiseLevel = []string{o.Update.String()}, "auto"
	settings.Mask, settings.KeepKnown = o.Mask, o.KeepKnown
	if level := o.NoiseLevel; level != nil {
		if !(0 <= *level && *level < 0.5) {
			return r, fmt.Errorf("--noise-level is %v; give auto, or a flip probability from 0 to below 0.5, such as 0.05 or 5%%", *level)
		}
		recall.Noise, settings.NoiseLevel = new(local.Flips(*level)), formatRate(*level)
	}
	if o.Mask != "" {
		mask, err := imageio.ReadFile(o.Mask, imageio.Options{Size: j.Read.Size})
		if err != nil {
			return r, fileError{"the mask " + o.Mask, readError(err)}
		}
		if ink := mask.Pattern.InkCount(); ink == 0 || ink == mask.Pattern.Len() {
			return r, fmt.Errorf("the mask %s is all one colour; make it black over the region to repair, and white elsewhere", o.Mask)
		}
		recall.Mask = mask.Pattern
	} else if o.KeepKnown {
		return r, errors.New("--keep-known keeps the pixels outside a mask; give one with --mask")
	}
	m, err := j.readModel(ctx, o.Model)
	if err != nil {
		return r, err
	}
	if whole, ok := m.(model.Whole); ok {
		// The local network's energy costs several times its recall, so only Run records it.
		recall.RecordEnergy = len(o.Reports) > 0
		settings.Rules = []string{whole.Memory.Rule().String()}
		if recall.Mask != nil {
			if _, err := whole.Memory.Network(recall.Mask.Size()); err != nil {
				return r, fileError{"the mask " + o.Mask, err}
			}
		}
	}
	return j.newRestorer(m, o.Effort, recall)
}

func formatRate(rate float64) string { return strconv.FormatFloat(rate, 'f', -1, 64) }
