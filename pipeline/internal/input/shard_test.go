package input

import "testing"

func TestShardText(t *testing.T) {
	var s Shard
	if err := s.UnmarshalText([]byte("2/16")); err != nil || s != (Shard{2, 16}) {
		t.Errorf("2/16 gave %v, %v", s, err)
	}
	for _, text := range []string{"", "1", "2/2", "-1/2", "0/0", "a/b", "0/2/3", "0/99999999"} {
		if s.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// A job resumed with a later release must fall into the same shares.
func TestSharesNeverChange(t *testing.T) {
	if got := hashName("abc"); got != 0xeacf018fbf1678ba { // the start of SHA-256's first test vector
		t.Errorf("got %x", got)
	}
}
