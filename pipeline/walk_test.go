package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func TestFoldersAsPeopleHaveThem(t *testing.T) {
	const junk = "\x00\x05\x16\x07 not an image"
	in, out := files{
		"box 1/März/頁 1.png": png(t, 1), "UPPER.PNG": png(t, 2), "really-a-png.jpg": png(t, 3),
		"no-extension": png(t, 4), ".hidden.png": png(t, 5),
		".DS_Store": junk, "._UPPER.PNG": junk, "Thumbs.db": junk, "notes.txt": "Box 1, P1 to P9", "empty": "",
		".thumbnails/t.png": png(t, 6), "__MACOSX/._a.png": junk,
		"contract.ps": "%!PS\n", "text.jpg": "hello", "cut.png": png(t, 7)[:120],
	}.write(t), t.TempDir()
	tally, err := copyImages(t, in, out, Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(),
		[]string{".hidden.png", "UPPER.PNG", "box 1/März/頁 1.png", "no-extension.png", "really-a-png.png"})
	equal(t, "failed", baseNames(tally.Failed), []string{"contract.ps", "cut.png", "text.jpg"})
	equal(t, "done and passed over", []int{tally.Done, tally.PassedOver}, []int{5, 7})
	if reason := tally.Failed[0].Reason; !strings.Contains(reason, "PostScript") ||
		strings.Contains(reason, "imageio") {
		t.Errorf("the contract is refused with %q", reason)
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

func TestEachRealFolderIsListedOnce(t *testing.T) {
	const depth = 22
	home := files{fmt.Sprint("in/", depth, "/a.png"): png(t, 1), "in/z/b.png": png(t, 2)}.write(t)
	in, out := filepath.Join(home, "in"), t.TempDir()
	for i := range depth {
		dir := filepath.Join(in, fmt.Sprint(i))
		must(t, os.Mkdir(dir, 0o777))
		link(t, fmt.Sprint("../", i+1), dir, "left")
		link(t, fmt.Sprint("../", i+1), dir, "right")
	}
	link(t, "z", in, "alias")
	mustCopy(t, in, out, Options{})
	equal(t, "outputs", readFiles(t, out).names(), []string{"22/a.png", "z/b.png"})
}

func TestDotsAfterALinkLeadWhereTheSystemSays(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows resolves dots before links")
	}
	home := files{"in/wrong.png": png(t, 1), "far/in/right.png": png(t, 2), "far/deep/note": ""}.write(t)
	up := link(t, filepath.Join(home, "far", "deep"), home, "link") + "/../"
	records := Records{Sheets: up + "check", Reports: []string{up + "r.csv"}}
	_, err := Denoise(t.Context(), up+"in", up+"out", DenoiseOptions{Records: records})
	must(t, err)
	mustCopy(t, up+"in/right.png", up+"one.png", Options{})
	equal(t, "files", readFiles(t, home).names(), []string{
		"far/check/sheet-001.png", "far/deep/note", "far/in/right.png", "far/one.png", "far/out/right.png", "far/r.csv",
		"in/wrong.png",
	})
}

func TestRecycleBinsAndSnapshotsArePassedOver(t *testing.T) {
	in, out := files{"a.png": png(t, 1)}, t.TempDir()
	bins := []string{
		"#recycle", "#snapshot", "@Recycle", "@Recently-Snapshot", "$Recycle.Bin", "System Volume Information",
	}
	for _, dir := range bins {
		in[dir+"/a.png"] = png(t, 2)
	}
	equal(t, "tally", mustCopy(t, in.write(t), out, Options{}), Tally{Done: 1, PassedOver: len(bins)})
}

func TestEarlierOutputsAmongScansArePassedOver(t *testing.T) {
	in := files{"a.png": png(t, 1), "box/b.png": png(t, 2)}.write(t)
	old := filepath.Join(in, "2024", "old")
	_, err := Denoise(t.Context(), in, old, DenoiseOptions{Records: Records{Sheets: filepath.Join(old, "check")}})
	must(t, err)
	outputsOf := func(dir string) ([]string, int) {
		out := t.TempDir()
		passedOver := mustCopy(t, dir, out, Options{}).PassedOver
		return readFiles(t, out).names(), passedOver
	}
	names, _ := outputsOf(old)
	equal(t, "from the outputs alone", names, []string{"a.png", "box/b.png"})
	names, _ = outputsOf(filepath.Dir(old))
	equal(t, "from the folder above them", names, []string{"old/a.png", "old/box/b.png"})

	files{"stray.png": png(t, 3)}.writeTo(t, old)
	names, passedOver := outputsOf(in)
	equal(t, "from the scans", names, []string{"2024/old/stray.png", "a.png", "box/b.png"})
	equal(t, "passed over", passedOver, 3)
}

func TestAnEmptyInboxIsDoneAndReported(t *testing.T) {
	in, records := files{"notes.txt": "nothing"}.write(t), t.TempDir()
	options := DenoiseOptions{Records: Records{Sheets: records}}
	for _, name := range []string{"r.json", "r.csv", "r.html"} {
		options.Reports = append(options.Reports, filepath.Join(records, name))
	}
	_, err := Denoise(t.Context(), in, t.TempDir(), options)
	must(t, err)
	r, err := report.ReadFile(options.Reports[0])
	must(t, err)
	equal(t, "rows and passed over", []int{len(r.Rows), r.PassedOver}, []int{0, 1})
	_, err = Train(t.Context(), in, filepath.Join(records, "m"), TrainOptions{})
	wantError(t, err, "no images")
}

func TestOnlyListedFilesAreDone(t *testing.T) {
	home := files{
		"in/a.png": png(t, 1), "in/a.jpg": png(t, 2), "in/box/b.png": png(t, 3), "in/box/c.png": png(t, 4),
		"in/ d.png": png(t, 5), "in/e.png": png(t, 6), "in/notes.txt": "notes", "in/other/x.ps": "%!PS",
		"far.png": png(t, 7),
	}.write(t)
	t.Chdir(home)
	lines := []string{
		"a.jpg", "in/box/b.png", filepath.Join(home, "in", " d.png"), `"e.png" `, "./a.jpg", "in/box", "",
		"gone.png", "far.png", "../far.png", "notes.txt",
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(lines, "\r\n"))
	must(t, err)
	for _, list := range []string{strings.Join(lines, "\n"), wide, strings.Join(lines, "\x00") + "\x00"} {
		out := t.TempDir()
		tally := mustCopy(t, "in", out, Options{FilesFrom: Stream, Stdin: strings.NewReader(list), Null: list != wide &&
			strings.Contains(list, "\x00")})
		// a.jpg has the name that a job on the whole folder would give it.
		equal(t, "outputs", readFiles(t, out).names(), []string{" d.png", "a.jpg.png", "box/b.png", "e.png"})
		equal(t, "failures", codes(tally.Failed), map[string]string{
			"gone.png": "unreadable", "far.png": "outside_input", "../far.png": "unreadable", "notes.txt": "not_image",
		})
	}
	equal(t, "an empty list",
		mustCopy(t, "in", t.TempDir(), Options{FilesFrom: Stream, Stdin: strings.NewReader("")}), Tally{})
}

func TestCancellingEndsAWaitOnStandardInput(t *testing.T) {
	in, out := pictures(t, 1).write(t), t.TempDir()
	for _, test := range []struct{ in, model, list string }{
		{in: Stream}, {in: in, model: Stream}, {in: in, list: Stream},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		pipe, feed := io.Pipe()
		go func() {
			_, _ = feed.Write([]byte{0}) // returns once the job is reading
			cancel()
		}()
		_, err := Denoise(ctx, test.in, out,
			DenoiseOptions{Options: Options{Stdin: pipe, FilesFrom: test.list}, Model: test.model})
		if feed.Close(); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestAPagePastTheBudgetFailsAlone(t *testing.T) {
	in := files{"large.png": encode(t, imageio.PNG, hopfield.NewPattern(3000, 3000)), "small.png": png(t, 1)}.write(t)
	tally := mustCopy(t, in, t.TempDir(), Options{Memory: 8 << 20})
	equal(t, "failures", codes(tally.Failed), map[string]string{"large.png": "over_budget"})
	var enough int64
	_, advice, _ := strings.Cut(tally.Failed[0].Reason, "; ")
	_, err := fmt.Sscanf(advice, "Memory %d", &enough)
	must(t, err)
	equal(t, "with that much", mustCopy(t, in, t.TempDir(), Options{Memory: enough << 20}), Tally{Done: 2})
}

func TestEveryPageComesOut(t *testing.T) {
	in := files{"fax.tif": fax(t), "fax-p001.png": png(t, 9), "unnamed.fax": fax(t)}.write(t)
	out := t.TempDir()
	_, err := copyImages(t, in, out, Options{})
	must(t, err)
	equal(t, "outputs", readFiles(t, out).names(),
		[]string{"fax-p001.png", "fax.tif", "unnamed-p001.png", "unnamed-p002.png", "unnamed-p003.png"})
	equal(t, "fax.tif", readImages(t, out)["fax.tif"], fax(t))

	out = t.TempDir()
	_, err = copyImages(t, in, out, Options{Format: imageio.PNG})
	must(t, err)
	got := readImages(t, out)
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
	wantError(t, err, "page.png", "Format")
}

func TestStreams(t *testing.T) {
	var stdout bytes.Buffer
	_, err := copyImages(t, Stream, Stream, Options{Stdin: strings.NewReader(fax(t)), Stdout: &stdout})
	must(t, err)
	equal(t, "standard output", unstamped(t, stdout.String()), fax(t))

	tally, err := copyImages(t, Stream, Stream,
		Options{Stdin: strings.NewReader(fax(t)), Stdout: &stdout, Format: imageio.PNG})
	if err != nil || len(tally.Failed) != 1 || !strings.Contains(tally.Failed[0].Reason, "Format tiff") {
		t.Errorf("three pages to one PNG: %+v, %v", tally, err)
	}
	_, err = copyImages(t, pictures(t, 2).write(t), Stream, Options{Stdout: &stdout})
	wantError(t, err, "takes one image")
}
