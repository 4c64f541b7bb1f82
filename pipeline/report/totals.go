package report

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A Total adds up the rows of one condition.
type Total struct {
	Condition
	// Rows is the number of images or pages, times Trials.
	Rows   int   `json:"rows"`
	Trials int   `json:"trials"`
	Pixels int64 `json:"pixels"`
	// Change leads from the noisy images to the restored ones.
	Change *score.Change `json:"change,omitempty"`
	// Before, After and Median are nil where no row has that score.
	Before *Outcome `json:"before,omitempty"`
	After  *Outcome `json:"after,omitempty"`
	Median *Outcome `json:"median,omitempty"`
	// Classes is set where the images lie in folders named for their classes.
	Classes *Classes `json:"classes,omitempty"`
	// Endings counts the rows by how recall ended.
	Endings map[string]int `json:"endings,omitempty"`
	// Recalls counts the rows that Steps and Seconds cover, which leaves out
	// those kept from an earlier run.
	Recalls  int     `json:"recalls,omitempty"`
	Steps    int     `json:"steps,omitempty"`
	Seconds  float64 `json:"seconds,omitempty"`
	Spared   int     `json:"spared,omitempty"`
	Doubtful int     `json:"doubtful,omitempty"`
}

// An Outcome adds up one kind of score.
type Outcome struct {
	Score score.Score `json:"score"`
	// Rows counts the rows that have the score, and Exact those with no errors.
	Rows  int `json:"rows"`
	Exact int `json:"exact"`
	// ErrorsRemoved covers the rows that have a noisy image. It is nil if those
	// had no errors.
	ErrorsRemoved *Estimate `json:"errors_removed,omitempty"`
	ExactShare    Estimate  `json:"exact_share"`
	Accuracy      Estimate  `json:"accuracy"`
}

// An Estimate is a share, pooled over all trials.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval says how far Value might move with other noise on the same
	// images, and another draw of any that are drawn.
	// It is nil unless there were two or more trials.
	Interval *Interval `json:"interval,omitempty"`
}

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Totals returns a total for each condition, ordered by rule, update, number of
// references, noise, temperature and β.
func (r *Report) Totals() []Total {
	var totals []Total
	for _, rows := range byCondition(r.sortedRows()) {
		// Release 0.1.0, whose rows have no sums, stored one set for all trials.
		totals = append(totals, addUp(rows, len(r.Settings.Stored) > 0 && rows[0].InputSHA256 != ""))
	}
	return totals
}

// byCondition cuts sorted rows into runs of one condition.
func byCondition(rows []*Row) [][]*Row {
	var groups [][]*Row
	for len(rows) > 0 {
		end := 1
		for end < len(rows) && rows[end].Condition == rows[0].Condition {
			end++
		}
		groups, rows = append(groups, rows[:end]), rows[end:]
	}
	return groups
}

// addUp adds up one condition. Redrawn says that each trial stored other references.
func addUp(rows []*Row, redrawn bool) Total {
	t := Total{
		Condition: rows[0].Condition,
		Rows:      len(rows),
		Before:    outcome(rows, redrawn, func(r *Row) *score.Score { return r.Before }),
		After:     outcome(rows, redrawn, func(r *Row) *score.Score { return r.After }),
		Median:    outcome(rows, redrawn, func(r *Row) *score.Score { return r.Median }),
		Classes:   classesOf(rows, redrawn),
		Endings:   map[string]int{},
	}
	if t.Before != nil {
		t.Before.ErrorsRemoved = nil
	}
	trials := map[int]bool{}
	for _, r := range rows {
		trials[r.Trial] = true
		t.Pixels += r.pixels()
		if r.Steps > 0 || r.Seconds > 0 {
			t.Recalls, t.Steps, t.Seconds = t.Recalls+1, t.Steps+r.Steps, t.Seconds+r.Seconds
		}
		t.Spared += r.Spared
		if r.Change != nil {
			if t.Change == nil {
				t.Change = new(score.Change)
			}
			*t.Change = t.Change.Add(*r.Change)
		}
		if r.Ending != "" {
			t.Endings[r.Ending]++
		}
		if r.doubtful() {
			t.Doubtful++
		}
	}
	t.Trials = len(trials)
	return t
}

// A tally is a sum of scores. Its before and after cover only the rows that
// have a noisy image, so that they can be compared.
type tally struct{ all, before, after score.Score }

func (t tally) add(s score.Score, before *score.Score) tally {
	t.all = t.all.Add(s)
	if before != nil {
		t.before, t.after = t.before.Add(*before), t.after.Add(s)
	}
	return t
}

func outcome(rows []*Row, redrawn bool, pick func(*Row) *score.Score) *Outcome {
	var (
		o      Outcome
		pooled tally
		trials = map[int]tally{}
	)
	for _, r := range rows {
		if s := pick(r); s != nil {
			pooled, trials[r.Trial] = pooled.add(*s, r.Before), trials[r.Trial].add(*s, r.Before)
			o.Rows++
			if s.Exact() {
				o.Exact++
			}
		}
	}
	if o.Rows == 0 {
		return nil
	}
	var accuracies, removals []float64
	for _, trial := range slices.Sorted(maps.Keys(trials)) {
		t := trials[trial]
		accuracies = append(accuracies, t.all.Accuracy())
		if !t.before.Exact() {
			removals = append(removals, score.ErrorsRemoved(t.before, t.after))
		}
	}
	o.Score = pooled.all
	o.Accuracy = overTrials(pooled.all.Accuracy(), accuracies, 0)
	if !pooled.before.Exact() {
		o.ErrorsRemoved = new(overTrials(score.ErrorsRemoved(pooled.before, pooled.after), removals, math.Inf(-1)))
	}
	scored := slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return pick(r) == nil })
	o.ExactShare = shareOf(scored, redrawn, func(r *Row) bool { return pick(r).Exact() })
	return &o
}

// overlap returns the mean overlap with the clean images, which follows from the accuracy.
func (o *Outcome) overlap() *Estimate {
	e := Estimate{Value: 2*o.Accuracy.Value - 1}
	if i := o.Accuracy.Interval; i != nil {
		e.Interval = &Interval{2*i.Low - 1, 2*i.High - 1}
	}
	return &e
}

// shareOf returns the share of rows that succeed. Its interval is Wilson's. If the references are
// redrawn, a trial's rows succeed or fail together, so it is widened to cover that over the trials.
func shareOf(rows []*Row, redrawn bool, succeeds func(*Row) bool) Estimate {
	hits, attempts, total := map[int]float64{}, map[int]float64{}, 0
	for _, r := range rows {
		if attempts[r.Trial]++; succeeds(r) {
			hits[r.Trial]++
			total++
		}
	}
	var shares []float64
	for _, trial := range slices.Sorted(maps.Keys(attempts)) {
		shares = append(shares, hits[trial]/attempts[trial])
	}
	e := overTrials(float64(total)/float64(len(rows)), shares, 0)
	if e.Interval != nil {
		w := wilson(total, len(rows))
		if redrawn {
			w = Interval{min(w.Low, e.Interval.Low), max(w.High, e.Interval.High)}
		}
		e.Interval = &w
	}
	return e
}

// overTrials puts Student's t interval for the mean of the trials around value,
// within floor and 1. Trials are the sample, since one image's pixels go wrong together.
func overTrials(value float64, trials []float64, floor float64) Estimate {
	if len(trials) < 2 {
		return Estimate{Value: value}
	}
	n := float64(len(trials))
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	reach := t * stat.StdDev(trials, nil) / math.Sqrt(n)
	return Estimate{value, &Interval{max(value-reach, floor), min(value+reach, 1)}}
}

// wilson returns Wilson's score interval, which unlike a t interval does not
// shrink to nothing when every attempt succeeds or none does.
func wilson(successes, attempts int) Interval {
	const z = 1.959963984540054
	low := func(k int) float64 {
		if k == 0 {
			return 0
		}
		hits, n := float64(k), float64(attempts)
		return (hits + z*z/2 - float64(z*math.Sqrt(hits*(n-hits)/n+z*z/4))) / (n + z*z)
	}
	return Interval{low(successes), 1 - low(attempts-successes)}
}
