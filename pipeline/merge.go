package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Merge joins the JSON reports of a job's shards, and writes the result to out:
// a file that ends in .json, .csv or .html, or a folder to hold all three. The
// result's Shards say whether any shard is missing.
func Merge(out string, reports []string, options Options) (*report.Report, error) {
	options.Shard = Shard{}
	j, err := newJob(options)
	if err != nil {
		return nil, err
	}
	if err := j.checkOutput(out); err != nil {
		return nil, err
	}
	if len(reports) == 0 {
		return nil, usage("there is nothing to merge; name the JSON reports of the shards")
	}
	parts := make([]*report.Report, len(reports))
	for i, path := range reports {
		if parts[i], err = report.ReadFile(path); err != nil {
			return nil, err
		}
	}
	merged, err := report.Merge(parts...)
	if err != nil {
		return nil, err
	}
	if isMissingShard(out, merged) {
		return nil, usage("%s is the report of a shard, but the first path is where the result goes; "+
			"put a name such as report.html before it", out)
	}
	paths := []string{out}
	switch {
	case out == Stream:
		return merged, output.WriteStream(j.Stdout, merged.WriteJSON)
	case disk.IsDir(out) || filepath.Ext(out) == "":
		paths = record.ReportsIn(out, "")
	}
	files, err := record.PlanReports(j.plan, paths, false)
	if err != nil {
		return nil, err
	}
	if len(paths) > 1 && merged.Command == "run" {
		files.AddCharts(j.plan, out)
	}
	j.protect(reports...)
	if ok, err := j.plan.Start(context.Background()); !ok {
		return unstarted(&report.Report{Command: "merge"}, err)
	}
	return merged, files.Write(merged)
}

// isMissingShard reports whether the file at path is a shard that merged lacks,
// as the first match of parts/*.json is when the output is left out.
func isMissingShard(path string, merged *report.Report) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	r, err := report.ReadFile(path)
	return err == nil && len(r.Shards.Held) == 1 && slices.Contains(merged.Shards.Missing(), r.Shards.Held[0])
}
