package input

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A Shard is one of Count stable shares of the inputs. Which share an input
// falls in depends only on its path below the input folder, so machines need
// not talk to each other. The zero Shard is the whole job.
type Shard struct {
	Index, Count int // Index counts from 0
}

// UnmarshalText reads the form "K/N".
func (s *Shard) UnmarshalText(text []byte) error {
	k, n, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(k)
	count, countErr := strconv.Atoi(n)
	if indexErr != nil || countErr != nil {
		return fault.New(fault.Usage, "shard %q is not of the form K/N, such as 0/4", text)
	}
	*s = Shard{index, count}
	return s.Validate()
}

// Validate reports whether there is such a shard.
func (s Shard) Validate() error {
	if s.Index < 0 || s.Index >= s.Count {
		return fault.New(fault.Usage,
			"there is no shard %d/%d: K counts from 0 and stays below N, "+
				"so two shards are 0/2 and 1/2", s.Index, s.Count)
	}
	if s.Count > report.MaxShards {
		return fault.New(fault.Usage, "%d shards are too many; use at most %d", s.Count, report.MaxShards)
	}
	return nil
}

// Holds reports whether the input called name belongs to s.
func (s Shard) Holds(name string) bool {
	return s.Count <= 1 || hashName(name)%uint64(s.Count) == uint64(s.Index)
}

// Suffix keeps apart the reports and sheets of shards that share a folder.
func (s Shard) Suffix() string {
	if s.Count <= 1 {
		return ""
	}
	return fmt.Sprintf("-%dof%d", s.Index, s.Count)
}

// hashName decides shards and seeds, so it must never change.
func hashName(name string) uint64 {
	sum := sha256.Sum256([]byte(name))
	return binary.LittleEndian.Uint64(sum[:])
}

// SeedFor returns the seed of one use of randomness, such as the noise on one
// page. It depends on no other page, and so not on the order of work.
func SeedFor(seed uint64, purpose, name string, page, trial int) uint64 {
	return hashName(fmt.Sprintf("%d/%s/%d/%d/%s", seed, purpose, page, trial, name))
}

// Shuffle puts items in an order that their names, the seed and the trial fix.
// Trials count from 1.
func Shuffle[T any](items []T, name func(T) string, seed uint64, trial int) {
	keys := make(map[string]uint64, len(items))
	for _, item := range items {
		keys[name(item)] = SeedFor(seed, "order", name(item), 0, trial-1)
	}
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(keys[name(a)], keys[name(b)]) })
}
