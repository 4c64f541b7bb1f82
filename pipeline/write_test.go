package pipeline

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// A file takes the place of the folder once the job has started, so every write fails, as on a full disk.
func TestEachReportAndSheetThatCannotBeWrittenIsNamed(t *testing.T) {
	records := filepath.Join(t.TempDir(), "records")
	options := DenoiseOptions{Records: Records{Sheets: records}}
	names := []string{"report.json", "report.csv", "report.html"}
	for _, name := range names {
		options.Reports = append(options.Reports, filepath.Join(records, name))
	}
	var once sync.Once
	options.OnProgress = func(string, int, int) {
		once.Do(func() {
			must(t, os.Remove(records))
			must(t, os.WriteFile(records, nil, 0o666))
		})
	}
	out := t.TempDir()
	_, err := Denoise(t.Context(), pictures(t, 2).write(t), out, options)
	wantError(t, err, append(names, "sheet-001.png")...)
	equal(t, "images", len(readFiles(t, out)), 2)
}
