package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// An action is one thing that denoise may do to a page. A page can have several.
type action struct {
	name string
	did  func(*Row) bool
	// detail, if set, adds to the count of the rows that had the action.
	detail func([]*Row) string
}

// changes lists the actions that alter a page.
func changes() []action {
	return []action{
		{name: "binarized", did: func(r *Row) bool { return r.cleaning().Binarized }},
		{"cleaned of dirt", func(r *Row) bool { return r.cleaning().Dirt > 0 }, func(rows []*Row) string {
			marks := 0
			for _, r := range rows {
				marks += r.Cleaning.Dirt
			}
			return ", with " + figure.Counted(marks, "mark") + " removed"
		}},
		{name: "cleaned of flipped pixels", did: func(r *Row) bool { return r.noisy() && r.changed() }},
		{name: "cleared of borders", did: func(r *Row) bool { return r.cleaning().Border > 0 }},
		{name: "restored from stored images", did: func(r *Row) bool { return r.Ending != "" && r.changed() }},
		{name: "done earlier, and not judged again", did: func(r *Row) bool { return r.Kept && r.Cleaning == nil }},
	}
}

// actions adds what is said of a page that had none of [changes].
func actions() []action {
	all := changes()
	other := func(r *Row) bool { return !slices.ContainsFunc(all, func(a action) bool { return a.did(r) }) }
	return append(all,
		action{name: "changed", did: func(r *Row) bool { return other(r) && r.changed() }},
		action{name: "left alone", did: func(r *Row) bool { return other(r) && !r.changed() && r.Cleaning != nil }},
		// Without a Cleaning, a row does not say whether its page was binarized first.
		action{name: "unchanged once in black and white", did: func(r *Row) bool {
			return other(r) && !r.changed() && r.Cleaning == nil
		}},
	)
}

func (r *Row) changed() bool { return r.Change != nil && r.Change.Total() > 0 }

func (r *Row) noisy() bool { return r.MeasuredNoise != nil && *r.MeasuredNoise != Noise{} }

// done names the row's actions, where no clean image gives scores instead.
func (r *Row) done() string {
	var names []string
	if r.After == nil && r.Cleaning != nil {
		for _, a := range actions() {
			if a.did(r) {
				names = append(names, a.name)
			}
		}
	}
	return strings.Join(names, ", ")
}

func rowsThat(rows []*Row, keep func(*Row) bool) (kept []*Row) {
	for _, r := range rows {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// account says how many pages had each action and how many need a look, in sentences and as headlines.
func account(rows []*Row) (sentences []string, headlines []headline) {
	add := func(name string, count int, detail string) {
		sentences = append(sentences, strings.ToUpper(name[:1])+name[1:]+": "+countPages(count, rows)+detail+".")
		headlines = append(headlines, headline{Name: name, Value: figure.Count(count)})
	}
	for _, a := range actions() {
		switch had := rowsThat(rows, a.did); {
		case len(had) > 0 && a.detail != nil:
			add(a.name, len(had), a.detail(had))
		case len(had) > 0:
			add(a.name, len(had), "")
		}
	}
	add("in need of a look", len(rowsThat(rows, (*Row).doubtful)), "")
	return sentences, headlines
}

// pageRemarks tells of what only some pages have.
func pageRemarks(rows []*Row) (remarks []string) {
	if count := len(rowsThat(rows, func(r *Row) bool { return r.cleaning().Dithered > 0 })); count > 0 {
		remarks = append(remarks, "Pictures were dithered on "+countPages(count, rows)+".")
	}
	if count := len(rowsThat(rows, func(r *Row) bool { return r.cleaning().SmallPrint })); count > 0 {
		remarks = append(remarks, "The print on "+countPages(count, rows)+
			" is too small for black and white; scan at a higher resolution.")
	}
	return remarks
}

// countPages spells a count of some of the rows, which with several trials are not a page each.
func countPages(count int, rows []*Row) string {
	if rows[0].Trial > 0 {
		return figure.Counted(count, "noisy image")
	}
	return figure.Counted(count, "page")
}

// noiseRemarks tells the noise that was measured from a level that was given.
func noiseRemarks(rows []*Row, setting string) []string {
	if level, err := strconv.ParseFloat(setting, 64); err == nil {
		return []string{"The noise level was set to " + figure.Rate(level) + ", and not measured."}
	}
	var noises []Noise
	for _, r := range rowsThat(rows, (*Row).noisy) {
		noises = append(noises, *r.MeasuredNoise)
	}
	if len(noises) == 0 {
		return nil
	}
	return []string{"Noise measured on " + countPages(len(noises), rows) + ": " + describeNoise(noises...) + "."}
}

// describeNoise gives the range of each rate apart, since each is a share of something else.
func describeNoise(noises ...Noise) string {
	var parts []string
	add := func(what string, get func(Noise) float64) {
		low, high := get(noises[0]), 0.0
		for _, n := range noises {
			low, high = min(low, get(n)), max(high, get(n))
		}
		if high > 0 {
			span := slices.Compact([]string{figure.Percent(low), figure.Percent(high)})
			parts = append(parts, strings.Join(span, " to ")+" of "+what)
		}
	}
	add("paper flipped", func(n Noise) float64 { return n.InkAdded })
	add("ink flipped", func(n Noise) float64 { return n.InkLost })
	add("paper under specks", func(n Noise) float64 { return n.Specks })
	return strings.Join(parts, ", ")
}

// recallRemarks averages over the rows on which recall ran, and says how many those are.
func recallRemarks(rows []*Row) []string {
	ran := rowsThat(rows, func(r *Row) bool { return r.Steps > 0 || r.Ending != "" })
	if len(ran) == 0 {
		return nil
	}
	t := addUp(ran, false)
	if len(ran) == len(rows) {
		return []string{fmt.Sprintf("Recall took %s ms and %s steps on average.", t.meanMilliseconds(), t.meanSteps())}
	}
	return []string{fmt.Sprintf("Recall ran on %s of %s, and there took %s ms and %s steps on average.",
		figure.Count(len(ran)), countPages(len(rows), rows), t.meanMilliseconds(), t.meanSteps())}
}
