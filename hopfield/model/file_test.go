package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func references() []hopfield.Reference {
	speckled := func(width int) *hopfield.Pattern {
		p := hopfield.NewPattern(width, 3)
		for i := range p.Len() {
			p.Set(i%width, i/width, i*i%7 < 2)
		}
		return p
	}
	return []hopfield.Reference{
		{Name: "letters/N.png", Pattern: hopfield.MustParsePattern("#...#/##..#/#.#.#/#..##/#...#")},
		{Name: "letters/É.png", Pattern: hopfield.MustParsePattern("#####/#..../#####/#..../#####")},
		{Name: "63", Pattern: speckled(63)},
		{Name: "64", Pattern: speckled(64)},
		{Name: "", Pattern: speckled(65)},
	}
}

func whole(t testing.TB, rule hopfield.Rule) Whole {
	memory, err := hopfield.Store(t.Context(), references(), hopfield.StoreOptions{Rule: rule})
	if err != nil {
		t.Fatal(err)
	}
	return Whole{memory}
}

func encode(t testing.TB, m Model) []byte {
	var file bytes.Buffer
	if err := Write(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decode(t testing.TB, file []byte) Model {
	m, err := Read(iotest.HalfReader(bytes.NewReader(file)))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wrap returns a file with a right checksum.
func wrap(version uint32, kind Kind, payload []byte) []byte {
	var file bytes.Buffer
	_ = writeFile(&file, version, kind, payload) // a buffer takes every write
	return file.Bytes()
}

func checkHoldsReferences(t *testing.T, m Model, rule hopfield.Rule) {
	t.Helper()
	if memory := m.(Whole).Memory; memory.Rule() != rule || memory.Len() != len(references()) {
		t.Errorf("got %v, want the %v rule", m, rule)
	}
	for _, ref := range references() {
		got, err := m.Restore(t.Context(), noise.Add(ref.Pattern, noise.Flip, 0.1, 1), Options{})
		if err != nil || !got.Pattern.Equal(ref.Pattern) ||
			*got.Recall != (Recall{Ending: hopfield.Stored, Reference: ref.Name}) {
			t.Errorf("%v, %q: got %v, %+v, %v", rule, ref.Name, got.Pattern, got.Recall, err)
		}
	}
}

func TestWholeRoundTrip(t *testing.T) {
	for rule := range hopfield.Custom {
		checkHoldsReferences(t, decode(t, encode(t, whole(t, rule))), rule)
	}
}

func TestLocalRoundTrip(t *testing.T) {
	file := encode(t, Builtin())
	if m := decode(t, file); m.Kind() != KindLocal || !bytes.Equal(encode(t, m), file) {
		t.Errorf("the built-in model came back as %v", m)
	}
}

// Every release must open this file, so it never changes.
func TestWholeVersion1Opens(t *testing.T) {
	file, err := os.ReadFile("testdata/whole-v1.model")
	if err != nil {
		t.Fatal(err)
	}
	checkHoldsReferences(t, decode(t, file), hopfield.PseudoInverse)
}

func TestAnyDamageIsRefused(t *testing.T) {
	file := encode(t, whole(t, hopfield.Dense))
	for i := range file {
		want := ErrDamaged
		if i < len(magic) {
			want = ErrNotModel
		}
		if _, err := Read(bytes.NewReader(file[:i])); !errors.Is(err, want) {
			t.Errorf("cut at %d: got %v, want %v", i, err, want)
		}
		for bit := range 8 {
			changed := slices.Clone(file)
			changed[i] ^= 1 << bit
			if _, err := Read(bytes.NewReader(changed)); !errors.Is(err, want) {
				t.Errorf("bit %d of byte %d: got %v, want %v", bit, i, err, want)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	// A payload of the rule, a count, an empty name, a size and one byte of pixels.
	payload := func(rule string, count, width, height uint32) []byte {
		out, _ := binary.Append(appendText(nil, rule), binary.LittleEndian, []uint32{count, 0, width, height})
		return append(out, 0)
	}
	good := payload("dense", 1, 8, 1)
	decode(t, wrap(Version, KindWhole, good))
	for _, c := range []struct {
		file []byte
		want error
		text string
	}{
		{[]byte("\x89PNG\r\n\x1a\n"), ErrNotModel, "hopdenoise train"},
		{wrap(Version+1, KindWhole, good), ErrNewer, "version 3"},
		{wrap(0, KindWhole, good), ErrDamaged, "version 0"},
		{wrap(Version, 7, good), ErrNewer, "kind 7"},
		{wrap(Version, KindWhole, payload("oja", 1, 8, 1)), ErrNewer, `"oja"`},
		{wrap(Version, KindWhole, payload("dense", 1<<32-1, 8, 1)), ErrDamaged, "references"},
		{wrap(Version, KindWhole, payload("dense", 0, 8, 1)), ErrDamaged, "references"},
		{wrap(Version, KindWhole, payload("dense", 1, 1<<32-1, 1<<32-1)), ErrDamaged, "references"},
		{wrap(Version, KindWhole, payload("dense", 1, 30_000, 30_000)), ErrDamaged, "references"},
		{wrap(Version, KindWhole, payload("dense", 1, 0, 1<<31)), ErrDamaged, "references"},
	} {
		if _, err := Read(bytes.NewReader(c.file)); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%q: got %v, want %v with %q", c.file, err, c.want, c.text)
		}
	}
}

func TestStreamErrorsComeThrough(t *testing.T) {
	m, broken := whole(t, hopfield.Dense), errors.New("broken")
	if _, err := Read(io.MultiReader(bytes.NewReader(encode(t, m)[:40]), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("Read: got %v", err)
	}
	r, w := io.Pipe()
	r.CloseWithError(broken)
	if err := Write(w, m); !errors.Is(err, broken) {
		t.Errorf("Write: got %v", err)
	}
}

// FuzzRead takes its input as a file and, as no mutation would get past the
// checksum, as the payload of either kind.
func FuzzRead(f *testing.F) {
	for _, m := range []Model{whole(f, hopfield.Dense), whole(f, hopfield.Hebb), whole(f, hopfield.PseudoInverse), whole(f, hopfield.Storkey), Builtin()} {
		file := encode(f, m)
		f.Add(file[headerSize : len(file)-checksumSize])
	}
	f.Add(encode(f, whole(f, hopfield.Dense)))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, wrap(Version, KindWhole, data), wrap(Version, KindLocal, data)} {
			m, err := Read(bytes.NewReader(file))
			if err != nil {
				continue
			}
			if again := encode(t, m); !bytes.Equal(encode(t, decode(t, again)), again) {
				t.Errorf("%v changes on its way through a file", m)
			}
			input := hopfield.NewPattern(9, 9)
			if w, ok := m.(Whole); ok {
				input = w.Memory.Networks()[0].Reference(0)
			}
			for _, update := range []hopfield.Update{hopfield.Sync, hopfield.Async} {
				if _, err := m.Restore(t.Context(), noise.Add(input, noise.Flip, 0.3, 1), Options{Update: update}); err != nil {
					t.Errorf("%v opens but does not work: %v", m, err)
				}
			}
		}
	})
}
