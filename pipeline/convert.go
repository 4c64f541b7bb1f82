package pipeline

import (
	"context"
	"io"
	"path"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/batch"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A conversion takes each page of some files through a cleaner to an output.
type conversion struct {
	*job
	stage   string
	in      *input.Folder
	tasks   []output.Task
	to      output.Destination
	cleaner *cleaner
	// folder comes before the names of outputs in rows.
	folder string
	// keepRows collects the rows, and announceRows passes them to OnRow.
	keepRows, announceRows bool
	// keptRows asks for rows also for the files that an earlier run wrote.
	keptRows bool
	// unwritten makes rows, and no output.
	unwritten bool
	// book says that all the images go into one PDF.
	book bool
}

// converted is the outcome of a conversion.
type converted struct {
	rows []report.Row
	// good counts the files that went well, kept those among them that an earlier
	// run wrote.
	good, kept int
}

// route lists the input of [Denoise] or [Noise], and names its outputs.
func (j *job) route(ctx context.Context, in, out string, o input.Options) (c *conversion, err error) {
	if err := j.checkOutput(out); err != nil {
		return nil, err
	}
	if j.FilesFrom != "" {
		var list []byte
		if list, err = input.ReadAll(ctx, j.FilesFrom, j.Stdin, j.Memory); err == nil {
			o.Only, err = input.ParseList(list, j.Null)
		}
		if err != nil {
			return nil, fault.In("cannot read the list "+j.FilesFrom, err)
		}
		j.protect(j.FilesFrom)
	}
	c = &conversion{job: j, announceRows: true}
	o.Outputs, o.SkipOutputs = append(o.Outputs, out), true
	if namesPDF(out) {
		o.Exclude = append(o.Exclude, out)
	}
	if c.in, err = j.list(ctx, in, o); err != nil {
		return nil, err
	}
	if !c.in.Single && namesPDF(out) {
		return c, c.routeBook(out)
	}
	if !c.in.Single {
		if c.to, err = output.RouteFolder(in, out); err == nil {
			c.tasks = c.in.Tasks(c.to, j.Format, j.Shard)
		}
		return c, err
	}
	var task output.Task
	if c.to, task, err = output.RouteImage(c.in.Images[0], out, j.Format, j.Stdout); j.Shard.Holds(task.Input) {
		c.tasks = []output.Task{task}
	}
	return c, err
}

// planOutputs adds the conversion's files to the job's plan.
func (c *conversion) planOutputs(ctx context.Context) { c.plan.Pages(ctx, c.in, c.tasks, c.to) }

func (c *conversion) run(ctx context.Context) (result converted) {
	var mu sync.Mutex
	if c.keepRows {
		result.rows = make([]report.Row, 0, len(c.tasks))
	}
	c.monitor.Progress(c.stage, 0, len(c.tasks))
	file := func(i int) (*input.Folder, string) { return c.in, c.tasks[i].Input }
	result.good = c.eachFile(ctx, len(c.tasks), file, func(s batch.Slot) error {
		rows, kept, err := c.convertFile(ctx, s, c.tasks[s.Index])
		if err != nil {
			return err
		}
		if c.announceRows {
			c.monitor.Finished(rows)
		}
		mu.Lock()
		defer mu.Unlock()
		if c.keepRows {
			result.rows = append(result.rows, rows...)
		}
		if kept {
			result.kept++
		}
		return nil
	})
	return result
}

// convertFile returns the rows of one input, and whether its output was kept.
func (c *conversion) convertFile(ctx context.Context, s batch.Slot, t output.Task) ([]report.Row, bool, error) {
	f := fileConversion{conversion: c, slot: s, name: t.Input}
	var err error
	if f.doc, err = c.open(ctx, t); err != nil {
		return nil, false, err
	}
	defer f.doc.Close()
	// The sum comes first: if the file changes meanwhile, a resumed job redoes it.
	if f.sum, err = f.doc.SHA256(0); err != nil {
		return nil, false, err
	}
	if c.unwritten {
		rows, err := f.cleanPages(ctx, nil)
		return rows, false, err
	}
	stamp := output.Stamp{Input: f.sum, Settings: c.cleaner.digestFor(t.Input)}
	if f.out, err = c.plan.NewPageWriter(c.to, t, f.doc.Pages(), stamp, f.newEncoder); err != nil {
		return nil, false, err
	}
	defer f.out.Discard()
	if c.in.Single && len(f.out.Names) > 1 {
		c.monitor.Warn("%s has %d pages, so they go to %v; a .tif file would hold them all",
			c.in.Given, f.doc.Pages(), output.Series(c.to.Path(string(t.Series()))))
	}
	if f.kept, err = f.openKept(ctx); err != nil {
		return nil, false, err
	}
	var rows []report.Row
	if f.kept == nil {
		rows, err = f.write(ctx)
	} else {
		defer f.kept.Close()
		rows, err = f.describeKept(ctx)
	}
	if err == nil {
		f.noteUntouched(t)
		err = f.out.DeleteStale()
	}
	return rows, f.kept != nil, err
}

// A fileConversion is the work on one input.
type fileConversion struct {
	*conversion
	slot      batch.Slot
	name, sum string
	doc       *input.Document
	out       *output.PageWriter
	kept      *input.Document // what an earlier run wrote, if it is to stay
	// photographs are the numbers of the pages of a PDF that turned out to be no scans.
	photographs []int
}

// newEncoder is the one place where a file's Writer is made.
func (f *fileConversion) newEncoder(w io.Writer, format imageio.Format, comment string) output.Encoder {
	if f.cleaner.unrestored && f.cleaner.noise != nil && f.cleaner.noise.kind == noise.Stains {
		return output.NewGreyEncoder(w, comment)
	}
	if f.doc.Rewritable() {
		rewriter := imageio.NewRewriter(w, f.doc.Reader)
		rewriter.Comment = comment
		return rewriter
	}
	writer := imageio.NewWriter(w, format)
	writer.Comment, writer.Fast = comment, f.cleaner.fastEncoding
	return writer
}

// openKept opens an earlier run's output, if its stamps are current and all its
// pages decode. Otherwise it returns nil, and the file is redone.
func (f *fileConversion) openKept(ctx context.Context) (*input.Document, error) {
	if !f.out.Current() {
		return nil, nil
	}
	read := imageio.Options{Password: f.Read.Password, Scans: f.doc.Rewritable()}
	kept, err := input.At(f.to.Dir(), read).Open(f.out.Names...)
	if err == nil {
		err = batch.Pages[imageio.Page]{
			Count: kept.Pages(), Memory: func(index int) int64 { return kept.Header(index).Memory },
			Work: func(_ context.Context, index, _ int) (imageio.Page, error) { return kept.Scan(index) },
		}.Run(ctx, f.slot)
		if err == nil && kept.Pages() == f.doc.Pages() {
			return kept, nil
		}
		kept.Close()
	}
	if err == nil || fault.CodeOf(err) == fault.Damaged {
		return nil, nil
	}
	// Someone may have saved it again in a form that is not read.
	return nil, fault.In("its earlier output "+f.to.Path(f.out.Names[0])+" is left alone", err)
}

func (f *fileConversion) write(ctx context.Context) ([]report.Row, error) {
	if err := f.out.Check(); err != nil {
		return nil, err
	}
	rows, err := f.cleanPages(ctx, f.out.Write)
	if err == nil {
		err = f.out.Close()
	}
	if err != nil {
		return nil, err
	}
	return rows, f.nameOutputs(rows, func(page int) (string, error) { return f.out.Sums[f.out.FileOf(page)], nil })
}

func (f *fileConversion) describeKept(ctx context.Context) ([]report.Row, error) {
	if !f.keptRows {
		return nil, nil
	}
	rows, err := f.cleanPages(ctx, nil)
	if err != nil {
		return nil, err
	}
	return rows, f.nameOutputs(rows, f.kept.SHA256)
}

// nameOutputs gives the rows of the first trial their output files.
func (f *fileConversion) nameOutputs(rows []report.Row, sumOf func(page int) (string, error)) (err error) {
	for i := range rows {
		if row := &rows[i]; row.Trial <= 1 && err == nil {
			page := max(row.Page-1, 0)
			row.Output, row.Kept = path.Join(f.folder, f.out.Names[f.out.FileOf(page)]), f.kept != nil
			row.OutputSHA256, err = sumOf(page)
		}
	}
	return err
}

// cleanPages decodes and cleans the pages side by side, and passes them in order
// to write, if that is not nil.
func (f *fileConversion) cleanPages(ctx context.Context, write func(imageio.Page) error) ([]report.Row, error) {
	var rows []report.Row
	uncounted := max(f.doc.Pages()-1, 0)
	f.monitor.Advance(0, uncounted)
	defer func() { f.monitor.Advance(uncounted, 0) }()
	err := batch.Pages[cleaned]{
		Count: f.doc.Pages(), Label: f.doc.Label,
		Memory: func(index int) int64 {
			bytes, _ := f.cleaner.memory(f.doc.Header(index))
			return bytes
		},
		Work: func(ctx context.Context, index, cores int) (result cleaned, err error) {
			name, _ := f.doc.Origin(index)
			_, most := f.cleaner.memory(f.doc.Header(index))
			p := page{name: name, number: f.doc.Number(index), cores: min(cores, most)}
			p.mayStay = f.doc.Rewritable() && f.cleaner.noise == nil
			if p.Page, err = f.readPage(f.doc, index); err != nil {
				return result, err
			}
			if f.kept != nil {
				kept, err := f.kept.Scan(index)
				if p.kept = kept.Pattern; err != nil {
					return result, err
				}
			}
			return f.cleaner.clean(ctx, p)
		},
		Deliver: func(index int, result cleaned) error {
			for i := range result.rows {
				_, result.rows[i].InputSHA256 = f.doc.Origin(index)
			}
			if rows = append(rows, result.rows...); len(result.rows) == 0 {
				f.photographs = append(f.photographs, max(f.doc.Number(index), 1))
			}
			if uncounted > 0 {
				uncounted--
				f.monitor.Advance(1, 0)
			}
			if write == nil {
				return nil
			}
			return write(result.page)
		},
	}.Run(ctx, f.slot)
	return rows, err
}
