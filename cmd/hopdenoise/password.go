package main

import (
	"bufio"
	"cmp"
	"errors"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readPassword returns the first line of the file at path. Spaces count.
func readPassword(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if !lines.Scan() || lines.Text() == "" {
		return "", cmp.Or(lines.Err(), errors.New("its first line is empty; put the password there"))
	}
	return lines.Text(), nil
}
