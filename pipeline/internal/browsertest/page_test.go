package browsertest

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

const (
	firstName       = `byId("rows").tBodies[0].rows[0].cells[0].textContent`
	black, white    = "0,0,0", "255,255,255"
	vermilion, blue = "213,94,0", "0,114,178"
)

var (
	clean    = hopfield.MustParsePattern("##...")
	noisy    = hopfield.MustParsePattern("#.#.#")
	restored = hopfield.MustParsePattern("##..#")
)

func TestPageInChromium(t *testing.T) {
	chromium := startBrowser(t)
	for _, test := range []struct {
		name string
		page func(*testing.T) []byte
		run  func(browser)
	}{
		{"names stay text", markupPage, namesStayText},
		{"views and slider", sweepPage, viewsAndSlider},
		{"one key steps through the marks", reviewPage, stepThroughMarks},
		{"flags become a list", reviewPage, flagAndSave},
		{"keys and fingers move the picture", reviewPage, moveAndZoom},
		{"a fax keeps its proportions", faxPage, faxProportions},
		{"a reduced page", widePage, reducedPage},
		{"Tab reaches everything", sweepPage, walkByTab},
		{"the filter takes whole values", sweepPage, filterValues},
		{"the filter outlives going Back", sweepPage, filterAfterBack},
		{"a later trial", sweepPage, laterTrial},
		{"phones", sweepPage, onPhones},
		{"dark mode", sweepPage, darkMode},
		{"5,000 pages", longPage, anyOfMany},
		{"a file that is cut short", cutPage, cutShort},
		{"version 1", version1Page, version1},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(chromium.open(t, test.page(t))) })
	}
}

// A job collects the rows and pictures of a report.
type job struct {
	report.Report
	gallery report.Gallery
}

func (j *job) add(row report.Row, images report.Images) {
	var truth *score.Truth
	if images.Clean != nil {
		truth = score.NewTruth(images.Clean)
	}
	row.Measure(truth, images.Noisy, images.Restored)
	if j.Rows = append(j.Rows, row); row.Trial <= 1 {
		j.gallery.Add(&row, images)
	}
}

func (j *job) page(t *testing.T) []byte { return html(t, &j.Report, &j.gallery) }

func blot(p *hopfield.Pattern, area image.Rectangle) *hopfield.Pattern {
	for i := range area.Dx() * area.Dy() {
		p.Set(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx(), true)
	}
	return p
}

const markup = `</script><img src=x onerror="faults.push('ran')"><!--.png`

func markupPage(t *testing.T) []byte {
	j := job{Report: report.Report{Command: "run", Failed: []report.Problem{{Name: markup, Reason: markup}}}}
	j.add(report.Row{Name: markup, Doubt: markup}, report.Images{Clean: clean, Noisy: noisy, Restored: restored})
	return j.page(t)
}

func namesStayText(b browser) {
	b.expect(firstName, markup)
	b.expectText("shown", markup)
	b.expect(`document.querySelector(".problems b").textContent`, markup)
	b.expect(`document.querySelector(".headlines strong").textContent`, "66.7%")
}

// sweepPage has 24 rows: two images, two schedules, three levels of noise and two trials.
func sweepPage(t *testing.T) []byte {
	j := job{Report: report.Report{Command: "run"}}
	for i := range 24 {
		row := report.Row{Name: "a.png", Trial: 1 + i/12, Energy: []float64{-1, -2}, Doubt: "it may be another"}
		row.Condition = report.Condition{
			Rule: "hebb", Update: []string{"sync", "async"}[i/2%2], Noise: []float64{0.05, 0.15, 0.45}[i/4%3],
		}
		images := report.Images{Clean: clean, Noisy: noisy, Restored: restored}
		if i%2 == 1 {
			row.Name, row.Doubt, images.Restored = "a folder with a long name/b.png", "", clean
		}
		j.add(row, images)
	}
	return j.page(t)
}

func viewsAndSlider(b browser) {
	const side = 114 // of a pixel, when five of them fit the pane
	b.expect(`[byId("left-layer").value, byId("right-layer").value]`, "noisy,errors")
	b.expect(colourAt("left", 0, 0), black)
	b.expect(colourAt("right", 0, 0), white)
	b.expect(colourAt("right", 2*side, 0), blue)
	b.evaluate(`(byId("right-layer").value = "changes", byId("right-layer").onchange())`)
	b.expect(colourAt("right", 0, 0), vermilion)
	b.expect(colourAt("right", -side, 0), blue)

	b.click("#overlay")
	b.drag("divider", -300)
	b.expect(`byId("split").value < 30 && getComputedStyle(byId("right")).clipPath.includes(byId("split").value)`,
		"true")
}

// reviewPage has a grey page that lost two faint marks, a doubtful black-and-white one, and two that are not.
func reviewPage(t *testing.T) []byte {
	j, blank := job{Report: report.Report{Command: "denoise"}}, hopfield.NewPattern(1600, 1600)
	marks := []report.Removal{{X: 400, Y: 1200, Width: 16, Height: 16}, {X: 1200, Y: 400, Width: 16, Height: 16}}
	tones := image.NewGray(blank.Bounds())
	for i := range tones.Pix {
		tones.Pix[i] = 208
		if at := image.Pt(i%1600, i/1600); at.In(marks[0].Bounds()) || at.In(marks[1].Bounds()) {
			tones.Pix[i] = 128
		}
	}
	dirty := report.Images{Noisy: blot(blank.Clone(), marks[0].Bounds()), Restored: blank}
	j.add(report.Row{Name: "a.tif", Page: 1, Cleaning: &report.Cleaning{Dirt: 1, Doubt: 0.5, Removals: marks[:1]}},
		dirty)
	j.add(report.Row{Name: "a.tif", Page: 2, Cleaning: &report.Cleaning{Dirt: 1, Doubt: 0.1}}, dirty)
	j.add(report.Row{Name: "caf\xe9.png", Cleaning: &report.Cleaning{}}, report.Images{Noisy: blank, Restored: blank})
	j.add(report.Row{Name: "grey/頁.jpg", Cleaning: &report.Cleaning{Binarized: true, Doubt: 0.9, Removals: marks}},
		report.Images{Tones: tones, Restored: blank})
	return j.page(t)
}

func stepThroughMarks(b browser) {
	b.expect(`byId("stage").getBoundingClientRect().bottom < innerHeight`, "true")
	b.expectText("shown", "grey/頁.jpg")
	b.expect(colourAt("left", 0, 0), "128,128,128")
	b.expect(colourAt("left", 60, 0), "208,208,208")
	b.expect(colourAt("right", 60, 0), white)
	for _, place := range []string{"1 of 4 · mark 1 of 2", "1 of 4 · mark 2 of 2", "2 of 4 · mark 1 of 1", "3 of 4"} {
		b.expectText("place", place)
		b.expect(colourAt("right", 0, 0), vermilion)
		b.press("n")
	}
	b.expect(colourAt("right", 0, 0), white)
	b.press("nppp")
	b.expectText("place", "1 of 4 · mark 2 of 2")
	b.press("]")
	b.expectText("shown", "a.tif, page 1")
}

func flagAndSave(b browser) {
	downloads := b.TempDir()
	call(b, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	b.press("f]f]f]fff")
	b.do(chromedp.Reload())
	b.expectText("flags", "4")
	b.expect(`byId("flag").ariaPressed`, "true")
	b.click("#save")
	b.await("the list", func() string {
		list, _ := os.ReadFile(filepath.Join(downloads, "flagged.txt"))
		return string(list)
	}, "a.tif\ncaf\xe9.png\ngrey/頁.jpg\n")
	b.press("f")
	b.filter("flagged")
	b.expectText("range", "1–3 of 3")
}

func moveAndZoom(b browser) {
	b.expect(colourAt("right", 0, 0), vermilion)
	b.press("1+")
	b.expect(`byId("zoom").value`, "200%")
	b.press(kb.ArrowRight) // by a fifth of the pane
	b.expect(colourAt("right", -115, 0), vermilion)
	b.drag("right", 215)
	b.expect(colourAt("right", 100, 0), vermilion)
	b.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.pinch("left", 80, 200)
	b.expect(`byId("zoom").value`, "500%")
	b.expect(`["arrow keys", "pinch"].every(way => byId("hint").textContent.includes(way))`, "true")
}

func faxPage(t *testing.T) []byte {
	j, blank := job{}, hopfield.NewPattern(1728, 1100)
	j.add(report.Row{Name: "fax.tif"}, report.Images{
		Noisy: blot(blank.Clone(), image.Rect(800, 500, 864, 532)), Restored: blank,
		Resolution: imageio.Resolution{X: 204, Y: 98},
	})
	return j.page(t)
}

func faxProportions(b browser) {
	b.expect(colourAt("right", 28, 28), vermilion)
	b.expect(colourAt("right", -28, -28), vermilion)
	b.expect(colourAt("right", 0, 44), white)
}

// widePage is too wide to be kept in full.
func widePage(t *testing.T) []byte {
	j, kept := job{}, blot(hopfield.NewPattern(20_000, 2000), image.Rect(9000, 0, 11_000, 2000))
	before := blot(blot(kept.Clone(), image.Rect(0, 0, 2000, 2000)), image.Rect(19_000, 990, 19_020, 1010))
	cleaning := &report.Cleaning{Removals: []report.Removal{{X: 19_000, Y: 990, Width: 20, Height: 20}}}
	j.add(report.Row{Name: "scroll.png", Cleaning: cleaning}, report.Images{Noisy: before, Restored: kept})
	return j.page(t)
}

func reducedPage(b browser) {
	b.expect(`byId("reduced").hidden`, "false")
	b.expect(colourAt("right", 0, 0), vermilion)
	b.press("0")
	b.expect(colourAt("left", 0, 0), black)
	b.expect(colourAt("left", -260, 0), black)
	b.expect(colourAt("right", -260, 0), vermilion)
	b.expect(colourAt("right", -130, 0), white)
}

func walkByTab(b browser) {
	const controls = `[...document.querySelectorAll("a, button, input, select, summary, [tabindex]")]
		.filter(control => control.checkVisibility())`
	b.expect(colourAt("left", 0, 0), black)
	for i := 0; b.evaluate(fmt.Sprint(i, " < ", controls, ".length")) == "true"; i++ {
		b.press(kb.Tab)
		b.expect(controls+".indexOf(document.activeElement)", fmt.Sprint(i))
		b.expect(`getComputedStyle(document.activeElement).outlineStyle`, "solid")
	}
	b.expect(`document.activeElement.closest("tr").rowIndex`, "24")
	b.press(kb.Enter)
	b.expectText("shown", "a folder with a long name/b.png")
	b.expect(`document.activeElement.id`, "stage")
}

func filterValues(b browser) {
	for _, c := range [][2]string{
		{"5%", "8"}, {"0.45", "8"}, {"45 %", "8"}, {".05", "8"}, {"doubtful", "12"}, {"sync", "12"},
		{"HEBB long 15%", "4"},
	} {
		b.filter(c[0])
		b.expectText("range", "1–"+c[1]+" of "+c[1])
	}
	b.filter("4%")
	b.expectText("range", "Nothing matches")
}

func filterAfterBack(b browser) {
	b.filter("45%")
	b.do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
	b.expect(`[byId("filter").value, byId("range").textContent]`, "45%,1–8 of 8")
}

func laterTrial(b browser) {
	b.click("#rows tbody tr:last-child button")
	b.expectText("why", "Pictures are kept for the first trial only.")
	b.click("#first-trial")
	b.expect(`byId("absent").hidden`, "true")
	b.expect(`byId("facts").textContent.includes("update: sync · noise: 45% · trial: 1")`, "true")
	b.expectText("shown", "a folder with a long name/b.png")
}

func onPhones(b browser) {
	for _, width := range []int64{360, 430} {
		b.do(chromedp.EmulateViewport(width, 740, chromedp.EmulateMobile))
		b.expect(`document.documentElement.scrollWidth`, fmt.Sprint(width))
		b.expect(`byId("left").getBoundingClientRect().bottom < innerHeight`, "true")
		b.expect(`[...document.querySelectorAll("#range, #legend span:not([hidden])")]
			.every(text => text.getBoundingClientRect().height < 30)`, "true")
		b.expect(`[...document.querySelectorAll("svg text")]
			.every(text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getCTM().a, text.getCTM().b) >= 11)`, "true")
		b.expect(`[...document.querySelectorAll("section > .wide")].map(table => {
			table.scrollLeft = 300;
			const name = table.querySelector("tr:last-child th").getBoundingClientRect();
			return table.scrollLeft > 0 && name.left >= 0 && name.right < innerWidth * 0.6;
		})`, "true,true")
	}
}

func darkMode(b browser) {
	const colours = `[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector("svg text")).color]`
	for _, c := range [][2]string{
		{"dark", "rgb(21, 24, 27),rgb(228, 232, 235)"}, {"light", "rgb(255, 255, 255),rgb(22, 25, 28)"},
	} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: c[0]}}
		call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		b.expect(colours, c[1])
	}
}

// longPage has a blot on the one page that needs looking at least.
func longPage(t *testing.T) []byte {
	j, blank := job{Report: report.Report{Command: "denoise"}}, hopfield.NewPattern(64, 64)
	for i := range 5000 {
		images := report.Images{Noisy: blank, Restored: blank}
		if i == 0 {
			images.Noisy = blot(blank.Clone(), image.Rect(30, 30, 34, 34))
		}
		cleaning := &report.Cleaning{Doubt: float64(i) / 5000}
		j.add(report.Row{Name: fmt.Sprintf("scan %d.png", i), Steps: 1 + i*7%5000, Cleaning: cleaning}, images)
	}
	return j.page(t)
}

func anyOfMany(b browser) {
	b.expectText("range", "1–25 of 5,000")
	b.expect(`document.querySelectorAll("*").length < 1000`, "true")
	b.expect(colourAt("right", 0, 0), white)
	b.click("#rows th:last-child button")
	b.click("#rows th:last-child button")
	b.expect(firstName, "scan 2857.png") // the most steps, since 7 × 2857 = 19999
	b.click("#rows th:first-child button")
	b.click("#forward")
	b.expect(firstName, "scan 25.png")
	b.click("#back")
	b.click("#rows tbody td")
	b.expectText("shown", "scan 0.png")
	b.expect(colourAt("right", 0, 0), vermilion)
}

func cutPage(t *testing.T) []byte {
	page := faxPage(t)
	return slices.Clone(page[:bytes.LastIndex(page, []byte(`"bits"`))])
}

func cutShort(b browser) { b.expect(`byId("why").textContent.includes("cut short")`, "true") }

func version1Page(t *testing.T) []byte {
	r, err := report.ReadFile("../../report/testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	return html(t, r, nil)
}

func version1(b browser) {
	b.expect(`[byId("viewer").hidden, byId("no-pictures").hidden, byId("rows").tBodies[0].rows.length > 0]`,
		"true,false,true")
}
