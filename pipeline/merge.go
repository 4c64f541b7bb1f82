package pipeline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Merge joins the JSON reports of a job's shards, and writes the result to out:
// a file that ends in .json, .csv or .html, or a folder to hold all three. The
// result's Shards say whether any shard is missing.
func Merge(out string, reports []string, options Options) (*report.Report, error) {
	options.Shard = Shard{}
	j, err := newJob("merge", options)
	if err != nil {
		return nil, err
	}
	switch {
	case out == "":
		return nil, errNoOutput
	case out == Stream && j.Stdout == nil:
		return nil, errNoStdout
	case len(reports) == 0:
		return nil, errors.New("there is nothing to merge; name the JSON reports of the shards")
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
		return nil, fmt.Errorf("%s is the report of a shard, but the first path is where the result goes; put a name such as report.html before it", out)
	}
	paths := []string{out}
	switch {
	case out == Stream:
		return merged, streamError(merged.WriteJSON(j.Stdout))
	case isDir(out) || filepath.Ext(out) == "":
		paths = reportsIn(out, j.Shard)
	}
	plan := j.newPlan()
	files := plan.reports(paths)
	files.gallery = nil // reports hold no pictures
	if ok, err := plan.start(nil, reports...); !ok {
		return j.unstarted(err)
	}
	return merged, files.write(merged, j.replaces())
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
