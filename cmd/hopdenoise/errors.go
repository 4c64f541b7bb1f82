package main

import (
	"regexp"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

// message words an error with the names of flags.
func message(err error) string { return pipeline.Message(err, flagOf) }

var wordStart = regexp.MustCompile(`\B[A-Z][a-z]`)

// flagOf returns the flag that sets a field of the options.
func flagOf(field string) string {
	switch field {
	case "Rules", "Betas", "Temperatures":
		field = strings.TrimSuffix(field, "s")
	case "Password":
		field = "PasswordFile"
	}
	return "--" + strings.ToLower(wordStart.ReplaceAllString(field, "-$0"))
}

// split returns the errors that [errors.Join] has put on lines of their own.
func split(err error) (errs []error) {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var lines []string
		for _, inner := range joined.Unwrap() {
			errs, lines = append(errs, split(inner)...), append(lines, inner.Error())
		}
		if strings.Join(lines, "\n") == err.Error() {
			return errs
		}
	}
	return []error{err}
}
