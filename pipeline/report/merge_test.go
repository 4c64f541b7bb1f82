package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// shards deals the rows of a sweep out, and reads each share back from JSON.
func shards(t *testing.T, count int) []*Report {
	var parts []*Report
	for k := range count {
		part := &Report{
			Command: "run", Shards: Shards{count, []int{k}}, Seconds: 1.5, PassedOver: 2,
			Settings: Settings{References: "refs", Noise: []float64{0.1, 0.2}, Seed: new(uint64(1))},
			Failed: []Problem{
				{Name: "reference.png", Reason: "damaged"}, {Name: fmt.Sprint(k, ".png"), Reason: "damaged"},
			},
		}
		for i, row := range sweep().Rows {
			if i%count == k {
				part.Rows = append(part.Rows, row)
			}
		}
		part, err := decode(strings.NewReader(written(t, part, JSON)))
		if err != nil {
			t.Fatal(err)
		}
		part.Source = fmt.Sprintf("part%d.json", k)
		parts = append(parts, part)
	}
	return parts
}

func TestMergeEqualsOneRun(t *testing.T) {
	parts := shards(t, 5)
	parts[1].Settings.Output, parts[2].Settings.References = "elsewhere", "./refs/"
	some, err := Merge(parts[3], parts[0])
	if err != nil {
		t.Fatal(err)
	}
	if summary := summaryOf(t, some); !strings.Contains(summary, "2 of 5 shards; missing: 1-2,4.") {
		t.Errorf("the summary does not name the missing shards:\n%s", summary)
	}
	all, err := Merge(parts[4], some, parts[2], parts[1])
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sweep().Totals(), all.Totals()); diff != "" {
		t.Error(diff)
	}
	if all.Shards.Missing() != nil || len(all.Failed) != 6 || all.Seconds != 7.5 || all.PassedOver != 10 {
		t.Errorf("merged: shards %v, failed %v, %v s, %d passed over",
			all.Shards, all.Failed, all.Seconds, all.PassedOver)
	}
}

func TestMergeRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*Report){
		"seed is 1 in part0.json but 0 in part1.json":          func(r *Report) { r.Settings.Seed = new(uint64(0)) },
		"noise is 0.1,0.2 in part0.json but 0.1 in part1.json": func(r *Report) { r.Settings.Noise = []float64{0.1} },
		"model-sha256 is not set in part0.json but ab":         func(r *Report) { r.Settings.ModelSHA256 = "ab" },
		"references is refs in part0.json but other":           func(r *Report) { r.Settings.References = "other" },
		"the command is run in part0.json but score":           func(r *Report) { r.Command = "score" },
		"the release is not set in part0.json but v2":          func(r *Report) { r.Program = "v2" },
		"the number of shards is 2 in part0.json but 3":        func(r *Report) { r.Shards.Count = 3 },
		"shard 0/2 is in both part0.json and part1.json":       func(r *Report) { r.Shards.Held = []int{0} },
		"part1.json covers a whole job":                        func(r *Report) { r.Shards = Shards{} },
	} {
		parts := shards(t, 2)
		spoil(parts[1])
		if _, err := Merge(parts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
