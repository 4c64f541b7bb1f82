package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A progressBar is one line that is redrawn in place. The libraries for this link in net/http.
type progressBar struct {
	terminal       io.Writer
	stage          string
	started, drawn time.Time
	width          int // of the line on the screen
}

func (b *progressBar) show(stage string, done, total int) {
	const cells, redraw = 24, 100 * time.Millisecond
	now := time.Now()
	if stage != b.stage {
		b.stage, b.started, b.drawn = stage, now, time.Time{}
	}
	if done >= total {
		b.erase()
		return
	}
	if now.Sub(b.drawn) < redraw {
		return
	}
	line := fmt.Sprintf("%s [%-*s] %d/%d", stage, cells, strings.Repeat("=", cells*done/total), done, total)
	if done > 0 {
		line += fmt.Sprintf(", %v left",
			(now.Sub(b.started) / time.Duration(done) * time.Duration(total-done)).Round(time.Second))
	}
	fmt.Fprintf(b.terminal, "\r%-*s", b.width, line)
	b.drawn, b.width = now, max(b.width, len(line))
}

func (b *progressBar) erase() {
	if b.width > 0 {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.width, "")
		b.width = 0
	}
}
