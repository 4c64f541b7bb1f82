package main

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// A value is a flag whose text goes through a function.
type value struct {
	placeholder, text string
	set               func(string) error
}

func (v *value) Type() string   { return v.placeholder }
func (v *value) String() string { return v.text }

func (v *value) Set(text string) error {
	if err := v.set(text); err != nil {
		return errors.New(message(err))
	}
	v.text = text
	return nil
}

// addFlag adds a flag that help shows as "--name PLACEHOLDER", with preset as
// its default, and that the shell completes from choices.
func addFlag(cmd *cobra.Command, name, placeholder, preset, usage string, set func(string) error, choices ...string) {
	cmd.Flags().Var(&value{placeholder, preset, set}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// one sets a variable to what parse makes of the flag.
func one[T any](to *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*to, err = parse(text)
		return err
	}
}

// optional is one for a variable that stays nil without the flag.
func optional[T any](to **T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		*to = new(T)
		return one(*to, parse)(text)
	}
}

// list is one for values separated by commas. A repeated flag adds to them.
func list[T any](to *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for part := range strings.SplitSeq(text, ",") {
			item, err := parse(strings.TrimSpace(part))
			if err != nil {
				return err
			}
			*to = append(*to, item)
		}
		return nil
	}
}

// series is list for numbers, where FROM:TO:STEP stands for a range that includes both ends.
func series[T int | float64](to *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		var ranges [][]T
		err := list(&ranges, func(part string) ([]T, error) { return parseRange(part, parse) })(text)
		*to = append(*to, slices.Concat(ranges...)...)
		return err
	}
}

func parseRange[T int | float64](text string, parse func(string) (T, error)) (values []T, _ error) {
	const most = 1000
	var ends []T
	if err := list(&ends, parse)(strings.ReplaceAll(text, ":", ",")); err != nil || len(ends) == 1 {
		return ends, err
	}
	if len(ends) != 3 || ends[1] < ends[0] || ends[2] <= 0 || (ends[1]-ends[0])/ends[2] >= most {
		return nil, fmt.Errorf("write a range as FROM:TO:STEP, rising, with at most %d values", most)
	}
	for i := range most {
		// Rounding makes 0.1 + 0.2 the 0.3 that the user means.
		value, _ := strconv.ParseFloat(fmt.Sprintf("%.12g", float64(ends[0])+float64(i)*float64(ends[2])), 64)
		if value <= float64(ends[1]) {
			values = append(values, T(value))
		}
	}
	return values, nil
}

// parseAmount reads a number from 0 up.
func parseAmount(text string) (float64, error) {
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 <= amount && amount <= math.MaxFloat32) {
		return 0, errors.New("give a number from 0 up, such as 0.5")
	}
	return amount, nil
}

// byName parses a type that names its own values.
func byName[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](text string) (item T, err error) {
	err = P(&item).UnmarshalText([]byte(text))
	return item, err
}

// parseRate reads a probability, written as 0.2 or 20%.
func parseRate(text string) (float64, error) {
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		text = strings.TrimSpace(percent) + "e-2" // exact, where dividing by 100 would round again
	}
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 <= rate && rate <= 1) {
		return 0, errors.New("give a probability from 0 to 1, such as 0.2, or a percentage, such as 20%")
	}
	return rate, nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("give a whole number, 1 or more")
	}
	return n, nil
}

// parseMegabytes returns bytes.
func parseMegabytes(text string) (int64, error) {
	const most = 1 << 30
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("give a whole number of megabytes, from 1 to %d", most)
	}
	return n << 20, nil
}
