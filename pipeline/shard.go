package pipeline

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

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
		return fmt.Errorf("shard %q is not of the form K/N, such as 0/4", text)
	}
	*s = Shard{index, count}
	return s.validate()
}

func (s Shard) validate() error {
	if s.Index < 0 || s.Index >= s.Count {
		return fmt.Errorf("there is no shard %d/%d: K counts from 0 and stays below N, so two shards are 0/2 and 1/2", s.Index, s.Count)
	}
	if s.Count > report.MaxShards {
		return fmt.Errorf("%d shards are too many; use at most %d", s.Count, report.MaxShards)
	}
	return nil
}

// holds reports whether the input called name belongs to s.
func (s Shard) holds(name string) bool {
	return s.Count <= 1 || hashName(name)%uint64(s.Count) == uint64(s.Index)
}

// suffix keeps apart the reports and sheets of shards that share a folder.
func (s Shard) suffix() string {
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

// seedFor returns the seed of one use of randomness, such as the noise on one
// page. It depends on no other page, and so not on the order of work.
func seedFor(seed uint64, purpose, name string, page, trial int) uint64 {
	return hashName(fmt.Sprintf("%d/%s/%d/%d/%s", seed, purpose, page, trial, name))
}
