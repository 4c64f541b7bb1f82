package report

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Every release must open this file, which sets each field of version 1. Never change it.
const version1 = "testdata/version1.json"

func version1Text(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVersion1OpensWhole(t *testing.T) {
	r, err := ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	var old, rewritten map[string]any
	if err := json.Unmarshal([]byte(version1Text(t)), &old); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(written(t, r, JSON)), &rewritten); err != nil {
		t.Fatal(err)
	}
	delete(old, "version")
	checkKept(t, "report", old, rewritten)
	if *r.Settings.Seed != math.MaxUint64 {
		t.Errorf("the seed is %d", *r.Settings.Seed)
	}
}

// checkKept fails unless got has all that want has. It may have more.
func checkKept(t *testing.T, path string, want, got any) {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			checkKept(t, path+"."+key, want[key], got[key])
		}
	case []any:
		got, _ := got.([]any)
		if len(got) != len(want) {
			t.Fatalf("%s has %d items, want %d", path, len(got), len(want))
		}
		for i := range want {
			checkKept(t, fmt.Sprintf("%s[%d]", path, i), want[i], got[i])
		}
	case float64:
		if got, ok := got.(float64); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
}

func TestReadTakesWhatEditorsSave(t *testing.T) {
	text := version1Text(t)
	want, err := decode(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for name, variant := range map[string]string{
		"byte order mark": "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"a later field":   strings.Replace(text, `"command"`, `"added_later": [1], "command"`, 1),
	} {
		got, err := decode(strings.NewReader(variant))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestReadRefusesByName(t *testing.T) {
	text := version1Text(t)
	edit := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	for _, c := range []struct{ name, text, want string }{
		{"empty", "", "not a JSON report"},
		{"csv", "name,status\n", "not a JSON report"},
		{"other", `{"version": 7}`, "not a JSON report"},
		{"newer", `{"rows": "another shape", "format": "hopdenoise report", "version": 99}`, "version 99 is newer"},
		{"cut", text[:len(text)/2], "damaged (line "},
		{"doubled", text + text, "damaged (line "},
		{"unversioned", edit(`"version": 1,`, ""), "damaged (no version)"},
		{"rowless", edit(`"rows": [`, `"rowz": [`), "damaged (no list of rows)"},
		{"mistyped", edit(`"width":8`, `"width":"8"`), `damaged ("width" cannot be a string`},
		{"miscounted", edit(`"width":8`, `"width":9`), "damaged (row 1"},
		{"shard", edit(`"count": 3`, `"count": 1`), "damaged (shards"},
	} {
		path := filepath.Join(t.TempDir(), c.name+".json")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), path+": "+c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestNamesThatAreNotUTF8StayDistinct(t *testing.T) {
	r := &Report{Command: "score", Rows: []Row{scored("\xe8.png", 1, 1, 1), scored("\xe9.png", 1, 1, 1)}}
	got, err := decode(strings.NewReader(written(t, r, JSON)))
	if err != nil || got.Rows[0].Name != `\xE8.png` || got.Rows[1].Name != `\xE9.png` {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Whatever Read accepts can be written in every form.
func FuzzRead(f *testing.F) {
	f.Add(version1Text(f))
	f.Add(`{"format":"hopdenoise report","version":1,"command":"run","rows":[{"name":"a","width":1,"height":1,"energy":[1]},{"name":"a","width":1,"height":1,"noise":0.5}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := decode(strings.NewReader(text)); err == nil {
			summaryOf(t, r)
			for _, format := range []Format{JSON, CSV, HTML} {
				written(t, r, format)
			}
		}
	})
}
