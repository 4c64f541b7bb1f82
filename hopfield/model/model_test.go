package model

import (
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

func TestMaskRepairsFromAReference(t *testing.T) {
	torn := hopfield.MustParsePattern("#.#.#/##..#/#####/#..../#####") // N with a speck, over the rest of E
	mask := hopfield.MustParsePattern("...../...../#####/#####/#####")
	for keep, want := range map[bool]string{
		false: "#...#/##..#/#.#.#/#..##/#...#", true: "#.#.#/##..#/#.#.#/#..##/#...#",
	} {
		got, err := whole(t, hopfield.Dense).Restore(t.Context(), torn, Options{Mask: mask, KeepKnown: keep})
		if err != nil || !got.Pattern.Equal(hopfield.MustParsePattern(want)) {
			t.Errorf("KeepKnown %v: got\n%v\nand %v, want %s", keep, got.Pattern, err, want)
		}
	}
}

func TestLocalTakesAnySize(t *testing.T) {
	input := hopfield.NewPattern(70, 9)
	input.Flip(3, 3)
	got, err := Builtin().Restore(t.Context(), input, Options{Noise: &local.Noise{}})
	if err != nil || !got.Pattern.Equal(input) || got.Cleaning == nil || got.Recall != nil {
		t.Errorf("told of no noise, got %+v and %v", got, err)
	}
}

func TestLocalRefusesWhatItCannotDo(t *testing.T) {
	input := hopfield.NewPattern(9, 9)
	for want, opts := range map[string]Options{
		"whole-image model": {Mask: input}, "sync or async": {Update: hopfield.Partial},
	} {
		if _, err := Builtin().Restore(t.Context(), input, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestKindNames(t *testing.T) {
	var kind Kind
	if err := kind.UnmarshalText([]byte("whole")); err != nil || kind != KindWhole {
		t.Errorf("got %v and %v", kind, err)
	}
	if err := kind.UnmarshalText([]byte("global")); err == nil || !strings.Contains(err.Error(), "local, whole") {
		t.Errorf("got %v, want the names", err)
	}
}
