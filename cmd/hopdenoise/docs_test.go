package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```")
	// A command may start in any of the ways that a reader has the program.
	commandLine = regexp.MustCompile(`(?m)^\s*(?:hopdenoise|\./hopdenoise|go run \./cmd/hopdenoise)( .*?)(?: +#.*)?$`)

	trains        = regexp.MustCompile(`^hopdenoise (train |run .*--(images|network.local))`)
	trainsQuickly = regexp.MustCompile(`--(batches|rule|stored|model|network.whole|help)`)
)

// commandLines returns the hopdenoise commands in some shell text.
func commandLines(text string) (lines []string) {
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
		lines = append(lines, "hopdenoise"+match[1])
	}
	return lines
}

// TestDocs runs the hopdenoise commands in every sh block of the manual. Those
// of one document run in order, in a folder that holds only the samples.
func TestDocs(t *testing.T) {
	startsProgram(t)
	if _, err := exec.LookPath("sh"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the manual's commands need a shell")
	}
	var documents []string
	for _, pattern := range []string{"README.md", "docs/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		documents = append(documents, paths...)
	}
	found := 0
	for _, path := range documents {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
			lines = append(lines, commandLines(block[1])...)
		}
		if found += len(lines); len(lines) > 0 {
			t.Run(filepath.Base(path), func(t *testing.T) { runLines(t, lines) })
		}
	}
	if found == 0 {
		t.Error("the manual has no commands")
	}
}

func runLines(t *testing.T, lines []string) {
	t.Parallel()
	dir, samples := t.TempDir(), filepath.Join("testdata", "samples")
	if err := os.CopyFS(filepath.Join(dir, samples), os.DirFS(filepath.Join(repository, samples))); err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		if trains.MatchString(line) && !trainsQuickly.MatchString(line) {
			line += " --batches 5" // at full length, training takes minutes without vector kernels
		}
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s\n%v\n%s", line, err, output)
		}
	}
}
