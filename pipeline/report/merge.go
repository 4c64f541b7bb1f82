package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Merge joins the reports of a job's shards, or of earlier merges of them. It
// refuses reports of different jobs, and a shard that is there twice. Shards may
// be missing: see [Shards.Missing]. The result shares its rows' scores with the parts.
func Merge(parts ...*Report) (*Report, error) {
	if len(parts) == 0 {
		return nil, errors.New("report: nothing to merge")
	}
	name := func(i int) string { return cmp.Or(parts[i].Source, fmt.Sprintf("report %d", i+1)) }
	first := parts[0]
	merged := &Report{Program: first.Program, Command: first.Command, Settings: first.Settings}
	holders := map[int]int{}
	for i, part := range parts {
		if part.Shards.Count == 0 && len(parts) > 1 {
			return nil, fmt.Errorf("report: %s covers a whole job; merge only the reports of shards", name(i))
		}
		if what, ours, theirs := mismatch(first, part); what != "" {
			return nil, fmt.Errorf("report: %s is %s in %s but %s in %s; merge only the shards of one job",
				what, cmp.Or(ours, "not set"), name(0), cmp.Or(theirs, "not set"), name(i))
		}
		for _, shard := range part.Shards.Held {
			if other, doubled := holders[shard]; doubled {
				return nil, fmt.Errorf("report: shard %d/%d is in both %s and %s; leave one out",
					shard, part.Shards.Count, name(other), name(i))
			}
			holders[shard] = i
		}
		merged.Seconds += part.Seconds
		merged.Interrupted = merged.Interrupted || part.Interrupted
		merged.Resumed += part.Resumed
		merged.PassedOver += part.PassedOver
		merged.Failed = append(merged.Failed, part.Failed...)
		merged.Unpaired = append(merged.Unpaired, part.Unpaired...)
		merged.Untouched = append(merged.Untouched, part.Untouched...)
		merged.Rows = append(merged.Rows, part.Rows...)
	}
	// A bad reference is met by every shard.
	merged.Failed, merged.Unpaired = slices.Compact(listed(merged.Failed)), slices.Compact(listed(merged.Unpaired))
	merged.Shards = Shards{first.Shards.Count, slices.Sorted(maps.Keys(holders))}
	return merged, nil
}

// mismatch returns the first thing that shows two reports to be of different jobs.
func mismatch(a, b *Report) (what, inA, inB string) {
	identity := func(r *Report) []setting {
		s := r.Settings
		s.Output, s.FilesFrom = "", "" // each machine may have its own
		if s.ModelSHA256 != "" {
			s.Model = ""
		}
		for _, path := range []*string{
			&s.References, &s.Images, &s.Input, &s.Clean, &s.Restored, &s.Noisy, &s.Model, &s.Mask,
		} {
			if *path != "" {
				*path = filepath.Clean(*path)
			}
		}
		return append([]setting{
			{"the command", r.Command}, {"the release", r.Program},
			{"the number of shards", fmt.Sprint(r.Shards.Count)},
		}, s.list()...)
	}
	theirs := identity(b)
	for i, ours := range identity(a) {
		if ours != theirs[i] {
			return ours.Name, ours.Value, theirs[i].Value
		}
	}
	return "", "", ""
}

// Missing returns the shards that are not held, in rising order.
func (s Shards) Missing() []int {
	var missing []int
	for shard := range s.Count {
		if _, held := slices.BinarySearch(s.Held, shard); !held {
			missing = append(missing, shard)
		}
	}
	return missing
}

// A setting is a field of [Settings] as text, which is empty if it is not set.
type setting struct{ Name, Value string }

func (s Settings) list() []setting {
	var list []setting
	for field, value := range reflect.ValueOf(s).Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		text := ""
		switch {
		case value.IsZero():
		case value.Kind() == reflect.Slice:
			text = strings.Join(strings.Fields(strings.Trim(fmt.Sprint(value), "[]")), ",")
		default:
			text = fmt.Sprint(reflect.Indirect(value))
		}
		list = append(list, setting{strings.ReplaceAll(key, "_", "-"), validText(text)})
	}
	return list
}
