package figure

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable quotes text if it is empty, or would disturb a terminal or a table.
func Printable(text string) string {
	if text == "" || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}
