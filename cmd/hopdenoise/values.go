package main

import (
	"encoding"
	"errors"
	"fmt"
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
