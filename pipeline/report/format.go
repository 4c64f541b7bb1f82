package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Format is a kind of report file.
type Format int

// The formats.
const (
	JSON Format = iota
	CSV
	HTML
)

// String returns the format's file extension, without the dot.
func (f Format) String() string { return [...]string{"json", "csv", "html"}[f] }

// FormatOf returns the format that a file's extension asks for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return JSON, nil
	case ".csv":
		return CSV, nil
	case ".html", ".htm":
		return HTML, nil
	}
	return 0, fmt.Errorf("report: %q names no format; end it in .json, .csv or .html", path)
}

// Write writes the report in a format. Only HTML uses the gallery, which may be nil.
func (r *Report) Write(w io.Writer, format Format, gallery *Gallery) error {
	switch format {
	case CSV:
		return r.writeCSV(w)
	case HTML:
		return r.writeHTML(w, gallery)
	}
	return r.WriteJSON(w)
}
