package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func TestRunWritesWhatItMeasured(t *testing.T) {
	out := t.TempDir()
	r, err := Run(t.Context(), pictures(t, 2).write(t), out, RunOptions{})
	must(t, err)
	equal(t, "files", readFiles(t, out).names(), []string{
		"chart-energy-against-step-dense.svg", "chart-pixel-accuracy-against-noise.svg",
		"noisy/0.png", "noisy/1.png", "report.csv", "report.html", "report.json",
		"restored/0.png", "restored/1.png", "sheets/sheet-001.png",
	})
	equal(t, "restored", readImages(t, filepath.Join(out, "restored")), pictures(t, 2))
	for _, row := range r.Rows {
		flipped := readPattern(t, out, "noisy", row.Name).Distance(readPattern(t, out, row.Output))
		equal(t, "errors before and after", []int64{row.Before.Errors(), row.After.Errors()},
			[]int64{int64(flipped), 0})
	}
}

func TestASweepTriesEveryCombination(t *testing.T) {
	out := t.TempDir()
	r, err := Run(t.Context(), pictures(t, 6).write(t), out, RunOptions{
		Noise: []float64{0.3, 0.1, 0.3}, Rules: []hopfield.Rule{hopfield.Hebb, hopfield.Dense},
		Stored: []int{2, 6}, Trials: 3,
	})
	must(t, err)
	rows, trials := map[report.Condition]int{}, map[int64]bool{}
	for _, row := range r.Rows {
		rows[row.Condition]++
		if row.Name == "0.png" && row.Stored == 6 && row.Noise == 0.3 {
			trials[row.Before.InkExtra<<32|row.Before.InkMissing] = true
		}
		if !row.After.Exact() {
			t.Errorf("%s was not recalled under %+v, so it may not have been stored", row.Name, row.Condition)
		}
	}
	equal(t, "conditions and distinct trials", []int{len(rows), len(trials)}, []int{8, 3})
	for c, count := range rows {
		equal(t, "rows", count, 3*c.Stored)
		folder := fmt.Sprintf("%s-stored%d-%v", c.Rule, c.Stored, c.Noise)
		equal(t, folder, len(readFiles(t, filepath.Join(out, "restored", folder))), c.Stored)
		equal(t, "noisy images", len(readFiles(t, filepath.Join(out, "noisy", fmt.Sprint(c.Noise)))), 6)
	}
}

func TestRunOnUnseenImagesUsesTheLocalNetwork(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	unseen := paragraph(t)
	unseen.Invert()
	refs := files{
		"ref.png": encode(t, imageio.PNG, paragraph(t)), "test/unseen.png": encode(t, imageio.PNG, unseen),
	}.write(t)
	r, err := Run(t.Context(), refs, t.TempDir(),
		RunOptions{Images: filepath.Join(refs, "test"), Noise: []float64{0.05}, Batches: 2})
	must(t, err)
	row := r.Rows[0]
	if len(r.Rows) != 1 || row.Name != "unseen.png" || r.Settings.Network != "local" ||
		row.After.Errors() > row.Before.Errors()/2 {
		t.Errorf("%d rows by the %s network; %s went from %d errors to %d",
			len(r.Rows), r.Settings.Network, row.Name, row.Before.Errors(), row.After.Errors())
	}
}

func TestRunRefusesBeforeItWrites(t *testing.T) {
	refs := pictures(t, 3).write(t)
	large := files{"large.png": encode(t, imageio.PNG, hopfield.NewPattern(200, 200))}.write(t)
	for want, test := range map[string]struct {
		refs    string
		options RunOptions
	}{
		"Stored asks for 4": {refs, RunOptions{Stored: []int{4}}},
		"Noise is 2":        {refs, RunOptions{Noise: []float64{2}}},
		"Trials is -1":      {refs, RunOptions{Trials: -1}},
		"from 1 to 10000":   {refs, RunOptions{Trials: 100_000_000}},
		"Effort":            {refs, RunOptions{Effort: new(local.Best)}},
		"trained already":   {refs, RunOptions{Model: wholeModel(t, refs), Rules: []hopfield.Rule{hopfield.Hebb}}},
		"Rules and Stored":  {refs, RunOptions{Network: new(model.KindLocal), Stored: []int{1}}},
		"Network whole":     {refs, RunOptions{Network: new(model.KindLocal)}},
		"storkey":           {large, RunOptions{Rules: []hopfield.Rule{hopfield.Dense, hopfield.Storkey}}},
	} {
		out := t.TempDir()
		_, err := Run(t.Context(), test.refs, out, test.options)
		wantError(t, err, want)
		equal(t, want, readFiles(t, out), files{})
	}
}

func TestRunSamplesTheEnergyOfTheLocalNetwork(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	page, refs := encode(t, imageio.PNG, paragraph(t)), files{}
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		refs[name+".png"] = page
	}
	in, out := refs.write(t), t.TempDir()
	var sampled []string
	for index := range 2 {
		r, err := Run(t.Context(), in, out,
			RunOptions{Options: Options{Shard: Shard{Index: index, Count: 2}}, Model: Builtin, Trials: 2})
		must(t, err)
		for _, row := range r.Rows {
			if len(row.Energy) > 0 {
				sampled = append(sampled, row.Name)
				equal(t, "energies", len(row.Energy), row.Steps+1)
			}
		}
	}
	slices.Sort(sampled)
	equal(t, "rows with energy", sampled, refs.names()[:4])
}

func TestEachTrialStoresItsOwnDraw(t *testing.T) {
	out := t.TempDir()
	r, err := Run(t.Context(), pictures(t, 20).write(t), out, RunOptions{Stored: []int{3}, Trials: 4})
	must(t, err)
	draws := make([]string, 4)
	slices.SortFunc(r.Rows, func(a, b report.Row) int { return strings.Compare(a.Name, b.Name) })
	for _, row := range r.Rows {
		draws[row.Trial-1] += row.Name
		equal(t, "recalled", row.Recalled, row.Name)
	}
	slices.Sort(draws)
	equal(t, "rows and distinct draws", []int{len(r.Rows), len(slices.Compact(draws))}, []int{12, 4})
	equal(t, "restored", len(readFiles(t, filepath.Join(out, "restored"))), 3)
}
