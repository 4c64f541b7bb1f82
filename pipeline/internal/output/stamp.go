package output

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// A Stamp is the comment by which hopdenoise knows its own images. It holds no
// path or time. Its text is one of
//
//	hopdenoise input=SHA256 settings=DIGEST
//	hopdenoise input=SHA256 settings=DIGEST page=N
//	hopdenoise picture
type Stamp struct {
	// Input is the SHA-256 of the file that the pages came from, and Settings a
	// digest of all else that decides their pixels. Both are in hexadecimal.
	Input, Settings string
	// Page is set, counting from 1, if the input's pages have a file each.
	Page int
	// Picture marks a sheet or other drawing, which has none of the above.
	Picture bool
}

const (
	pictureStamp = "hopdenoise picture"
	// chartStamp starts an SVG file.
	chartStamp = "<!-- " + pictureStamp + " -->\n"
	pageStamp  = "hopdenoise input=%s settings=%s"
)

func (s Stamp) String() string {
	if s.Picture {
		return pictureStamp
	}
	text := fmt.Sprintf(pageStamp, s.Input, s.Settings)
	if s.Page > 0 {
		text += " page=" + strconv.Itoa(s.Page)
	}
	return text
}

func parseStamp(text string) (Stamp, bool) {
	s := Stamp{Picture: text == pictureStamp}
	// Only the page may be missing, which the comparison checks.
	_, _ = fmt.Sscanf(text, pageStamp+" page=%d", &s.Input, &s.Settings, &s.Page)
	if s.String() != text {
		return Stamp{}, false
	}
	return s, true
}

// ReadStamp returns the stamp of the file at path, if it has one.
func ReadStamp(path string) (Stamp, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}, false
	}
	file, err := os.Open(path)
	if err != nil {
		return Stamp{}, false
	}
	defer file.Close()
	if strings.HasSuffix(path, chartSuffix) {
		head, _ := io.ReadAll(io.LimitReader(file, int64(len(chartStamp))))
		return Stamp{Picture: string(head) == chartStamp}, string(head) == chartStamp
	}
	text, _ := imageio.ReadComment(file, info.Size()) // a file that cannot be read is not shown to be ours
	return parseStamp(text)
}

// IsPicture reports whether the file at path is a drawing by hopdenoise.
func IsPicture(path string) bool {
	s, _ := ReadStamp(path)
	return s.Picture
}

func isStampedPage(path string) bool {
	s, _ := ReadStamp(path)
	return s.Input != ""
}

// isNumberedPage tells a page of a longer input from the output of an input that
// merely has a number in its name.
func isNumberedPage(path string) bool {
	s, _ := ReadStamp(path)
	return s.Page > 0
}

// isPage also takes an empty file for ours. A power cut leaves such files, and
// replacing one loses nothing.
func isPage(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == 0 || isStampedPage(path)
}
