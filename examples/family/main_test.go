package main

import (
	"strings"
	"testing"
)

func TestEveryMemoryHoldsFewPatternsAndNoHebbRuleHoldsMany(t *testing.T) {
	for _, m := range memories() {
		if share, err := exactShare(m.store, 4, 20); err != nil || share < 0.9 {
			t.Errorf("%s recalled %v of 4 patterns, %v", m.name, share, err)
		}
		if strings.HasSuffix(m.name, "hebb") {
			if share, err := exactShare(m.store, 50, 50); err != nil || share > 0.1 {
				t.Errorf("%s recalled %v of 50 patterns, %v", m.name, share, err)
			}
		}
	}
}
