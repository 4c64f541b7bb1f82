package pipeline

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio"
)

func TestFoldersAsPeopleHaveThem(t *testing.T) {
	const junk = "\x00\x05\x16\x07 not an image"
	in, out := files{
		"box 1/März/頁 1.png": png(t, 1), "UPPER.PNG": png(t, 2), "really-a-png.jpg": png(t, 3),
		"no-extension": png(t, 4), ".hidden.png": png(t, 5),
		".DS_Store": junk, "._UPPER.PNG": junk, "Thumbs.db": junk, "notes.txt": "Box 1, P1 to P9", "empty": "",
		".thumbnails/t.png": png(t, 6), "__MACOSX/._a.png": junk,
		"contract.pdf": "%PDF-1.7\n", "text.jpg": "hello", "cut.png": png(t, 7)[:120],
	}.write(t), t.TempDir()
	tally, err := copyImages(t, in, out, Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(),
		[]string{".hidden.png", "UPPER.PNG", "box 1/März/頁 1.png", "no-extension.png", "really-a-png.png"})
	equal(t, "failed", baseNames(tally.Failed), []string{"contract.pdf", "cut.png", "text.jpg"})
	equal(t, "done and passed over", []int{tally.Done, tally.PassedOver}, []int{5, 7})
	if reason := tally.Failed[0].Reason; !strings.Contains(reason, "PDF") || strings.Contains(reason, "imageio") {
		t.Errorf("the PDF is refused with %q", reason)
	}
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	home := files{"in/sub/a.png": png(t, 1), "elsewhere/b.png": png(t, 2)}.write(t)
	in, out := filepath.Join(home, "in"), t.TempDir()
	link(t, filepath.Join(home, "elsewhere", "b.png"), in, "file.png")
	link(t, filepath.Join(home, "elsewhere"), in, "folder")
	link(t, in, in, "sub", "loop")
	link(t, home, in, "above")
	link(t, out, in, "out")
	link(t, "nowhere", in, "broken.png")
	link(t, "self.png", in, "self.png")
	tally, err := copyImages(t, in, out, Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(), []string{"file.png", "folder/b.png", "sub/a.png"})
	equal(t, "failed", baseNames(tally.Failed), []string{"broken.png", "self.png"})
}

func TestAFolderWithoutImagesIsAnError(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	_, err := copyImages(t, files{"notes.txt": "nothing"}.write(t), out, Options{})
	wantError(t, err, "no images")
	if _, err := os.Stat(out); err == nil {
		t.Error("the output folder was made")
	}
}

func TestEveryPageComesOut(t *testing.T) {
	in := files{"fax.tif": fax(t), "fax-p001.png": png(t, 9), "unnamed.fax": fax(t)}.write(t)
	out := t.TempDir()
	_, err := copyImages(t, in, out, Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(),
		[]string{"fax-p001.png", "fax.tif", "unnamed-p001.png", "unnamed-p002.png", "unnamed-p003.png"})
	equal(t, "fax.tif", readFiles(t, out)["fax.tif"], fax(t))

	out = t.TempDir()
	_, err = copyImages(t, in, out, Options{Format: imageio.PNG})
	must(t, err)
	got := readFiles(t, out)
	for name, seed := range map[string]uint64{"fax-p001.png": 9, "fax-pp001.png": 1, "fax-pp003.png": 3} {
		equal(t, name, got[name], png(t, seed))
	}
	_, err = copyImages(t, filepath.Join(in, "unnamed.fax"), out, Options{})
	wantError(t, err, "unnamed-p001.png", "exist already")
}

func TestOneImageToOneFile(t *testing.T) {
	in, out := filepath.Join(pictures(t, 1).write(t), "0.png"), t.TempDir()
	_, err := copyImages(t, in, filepath.Join(out, "new", "page.tif"), Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(), []string{"new/page.tif"})
	equal(t, "pixels", readPattern(t, out, "new", "page.tif"), picture(0))
	_, err = copyImages(t, in, filepath.Join(out, "page.jpg"), Options{})
	wantError(t, err, "page.jpg", ".png")
	_, err = copyImages(t, in, filepath.Join(out, "page.png"), Options{Format: imageio.PBM})
	wantError(t, err, "page.png", "--format")
}

func TestStreams(t *testing.T) {
	var stdout bytes.Buffer
	_, err := copyImages(t, Stream, Stream, Options{Stdin: strings.NewReader(fax(t)), Stdout: &stdout})
	must(t, err)
	equal(t, "standard output", stdout.String(), fax(t))

	tally, err := copyImages(t, Stream, Stream, Options{Stdin: strings.NewReader(fax(t)), Stdout: &stdout, Format: imageio.PNG})
	if err != nil || len(tally.Failed) != 1 || !strings.Contains(tally.Failed[0].Reason, "--format tiff") {
		t.Errorf("three pages to one PNG: %+v, %v", tally, err)
	}
	_, err = copyImages(t, pictures(t, 2).write(t), Stream, Options{Stdout: &stdout})
	wantError(t, err, "takes one image")
}
