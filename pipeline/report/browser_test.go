package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A browser drives one tab of headless Chromium.
type browser struct {
	*testing.T
	tab context.Context
}

func startBrowser(t *testing.T) browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.WindowSize(1200, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

// open shows a page, which must then ask for nothing else and throw no error.
func (b browser) open(t *testing.T, html string) browser {
	const watch = `<script>var faults = [];
		for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
			addEventListener(kind, event => faults.push(event.message ?? String(event.reason ?? event.blockedURI)), true);
		</script>`
	const doctype = len("<!DOCTYPE html>")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("the page asked for %s", r.URL)
		}
		fmt.Fprint(w, html[:doctype], watch, html[doctype:])
	}))
	t.Cleanup(server.Close)
	b.T = t
	b.do(chromedp.Navigate(server.URL))
	t.Cleanup(func() { b.expect(`faults.join()`, "") })
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) evaluate(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// expect waits for an expression to have a value.
func (b browser) expect(expression, want string) {
	b.Helper()
	for tries := 0; ; tries++ {
		got := b.evaluate(expression)
		if got == want {
			return
		}
		if tries == 400 {
			b.Fatalf("%s is %q, want %q", expression, got, want)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// drag moves the mouse, held down, from so far right of the stage's centre.
func (b browser) drag(from, by float64) {
	b.Helper()
	var x, y float64
	b.do(chromedp.ScrollIntoView(chromedp.ID("stage")))
	if _, err := fmt.Sscan(b.evaluate(`(r => (r.x + r.width/2) + " " + (r.y + r.height/2))(byId("stage").getBoundingClientRect())`), &x, &y); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.DragAndDropXY(x+from, y, x+from+by, y, 2))
}

// colourAt is the colour of one side of the slider, so far right of its centre.
func colourAt(side string, dx int) string {
	return fmt.Sprintf(`(c => c.getContext("2d").getImageData(c.width/2 + %d, c.height/2, 1, 1).data.slice(0, 3))(byId(%q))`, dx, side)
}

const (
	firstName    = `byId("rows").tBodies[0].rows[0].cells[0].textContent`
	black, white = "0,0,0", "255,255,255"
)

func TestPageInChromium(t *testing.T) {
	chromium := startBrowser(t)
	clean, noisy, restored := hopfield.MustParsePattern("##..."), hopfield.MustParsePattern("#.#.#"), hopfield.MustParsePattern("##..#")

	t.Run("slider", func(t *testing.T) {
		const name = `</script><img src=x onerror="faults.push('ran')"><!--.png`
		r, gallery := &Report{Command: "run", Rows: []Row{{Name: name}, {Name: "exact.png"}}, Failed: []Problem{{Name: name, Reason: name}}}, &Gallery{}
		for i, result := range []*hopfield.Pattern{restored, clean} {
			r.Rows[i].Measure(score.NewTruth(clean), noisy, result)
			gallery.Add(&r.Rows[i], clean, noisy, result)
		}
		b := chromium.open(t, written(t, r, HTML, gallery))
		b.expect(firstName, name)
		b.expect(`byId("shown").textContent`, name)
		b.expect(`document.querySelector(".problems b").textContent`, name)
		b.expect(`document.querySelector(".headlines strong").textContent`, "83.3%")

		b.expect(`byId("zoom").value`, "96:1")
		b.expect(colourAt("left", 0), black)
		b.expect(colourAt("right", 0), white)
		b.expect(colourAt("right", 2*96), black)
		b.click("#next")
		b.expect(colourAt("right", 2*96), white)

		b.evaluate(`(byId("right-layer").value = "changes", byId("right-layer").onchange())`)
		b.expect(colourAt("right", 0), "213,94,0")
		b.expect(colourAt("right", -96), "0,114,178")

		b.click("#zoom-out")
		b.expect(`byId("zoom").value`, "64:1")
		b.drag(100, 64)
		b.expect(colourAt("right", 0), "0,114,178")
		b.drag(0, -300)
		b.expect(`byId("split").value < 30 && getComputedStyle(byId("left")).clipPath.includes(100 - byId("split").value)`, "true")
	})

	t.Run("charts", func(t *testing.T) {
		b := chromium.open(t, written(t, sweep(), HTML, nil))
		b.expect(`[...document.images].filter(chart => chart.naturalWidth > 0).length`, "6")
		b.expect(`byId("viewer").hidden`, "true")
	})

	t.Run("10,000 images from denoise", func(t *testing.T) {
		r, gallery := &Report{Command: "denoise"}, &Gallery{budget: 100_000}
		for i := range 10_000 {
			row := Row{Name: fmt.Sprintf("scan %d.png", i), Steps: 1 + i*7%10_000, MeasuredNoise: &Noise{Specks: float64(i) / 1e5}}
			row.Measure(nil, noisy, restored)
			r.Rows = append(r.Rows, row)
			gallery.Add(&row, nil, noisy, restored)
		}
		b := chromium.open(t, written(t, r, HTML, gallery))
		b.expect(`byId("range").textContent`, "1–25 of 10,000")
		b.expect(`document.querySelectorAll("*").length < 1000`, "true")
		b.expect(colourAt("left", 0), black)

		b.click("#rows th:last-child button")
		b.click("#rows th:last-child button")
		b.expect(firstName, "scan 2857.png") // the most steps, since 7 × 2857 = 19999
		b.click("#rows th:first-child button")
		b.click("#forward")
		b.expect(firstName, "scan 25.png")

		b.do(chromedp.SendKeys(chromedp.ID("filter"), "9999"))
		b.expect(`byId("range").textContent`, "1–1 of 1")
		b.click("#rows tbody td")
		b.expect(`[byId("shown").textContent, byId("absent").hidden]`, "scan 9999.png,false")
	})
}
