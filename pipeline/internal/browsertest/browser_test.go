// Package browsertest tests the HTML report in Chromium. It is a module of its
// own, so that users of the library do not download the browser's driver.
package browsertest

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/hopdenoise/hopdenoise/pipeline/report"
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
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

// html writes a report's page, and closes its gallery, which may be nil.
func html(t *testing.T, r *report.Report, gallery *report.Gallery) []byte {
	t.Helper()
	if gallery != nil {
		defer gallery.Close()
	}
	var page bytes.Buffer
	if err := r.Write(&page, report.HTML, gallery); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

// open shows a page from a file, on a desktop's screen. It must then ask for nothing else and throw no error.
func (b browser) open(t *testing.T, page []byte) browser {
	const watch = `<script>var faults = [];
		for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
			addEventListener(kind, event => faults.push(event.message ?? String(event.reason ?? event.blockedURI)), true);
		</script>`
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, bytes.Replace(page, []byte("<head>"), []byte("<head>"+watch), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	b.T = t
	b.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
	t.Cleanup(func() { b.expect(`faults.join()`, "") })
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.Fatal(err)
	}
}

func call[P, R any](b browser, command cdp.Command[P, R], params P) {
	b.Helper()
	if _, err := chromedp.Call(b.tab, command, params); err != nil {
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

// await waits for get to return want. What names it if it never does.
func (b browser) await(what string, get func() string, want string) {
	b.Helper()
	for tries := 0; ; tries++ {
		got := get()
		if got == want {
			return
		}
		if tries == 400 {
			b.Fatalf("%s is %q, want %q", what, got, want)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// expect waits for an expression to have a value.
func (b browser) expect(expression, want string) {
	b.Helper()
	b.await(expression, func() string { return b.evaluate(expression) }, want)
}

func (b browser) expectText(id, want string) {
	b.Helper()
	b.expect(fmt.Sprintf("byId(%q).textContent", id), want)
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// filter types over what the filter's box holds.
func (b browser) filter(text string) {
	b.Helper()
	b.evaluate(`(byId("filter").focus(), byId("filter").select())`)
	b.press("\b" + text)
}

// middle returns the middle of an element, on the screen.
func (b browser) middle(id string) (x, y float64) {
	b.Helper()
	place := fmt.Sprintf(`(r => (r.x + r.width/2) + " " + (r.y + r.height/2))(byId(%q).getBoundingClientRect())`, id)
	if _, err := fmt.Sscan(b.evaluate(place), &x, &y); err != nil {
		b.Fatal(err)
	}
	return x, y
}

// drag moves the mouse to the right, held down, from the middle of an element.
func (b browser) drag(id string, by float64) {
	b.Helper()
	x, y := b.middle(id)
	b.do(chromedp.DragAndDropXY(x, y, x+by, y, 2))
}

// pinch puts two fingers on an element, and moves them from one distance apart to another.
func (b browser) pinch(id string, from, to float64) {
	b.Helper()
	x, y := b.middle(id)
	touch := func(kind input.DispatchTouchEventType, offsets ...float64) {
		points := []*input.TouchPoint{}
		for i, offset := range offsets {
			points = append(points, &input.TouchPoint{X: x + offset, Y: y, ID: new(float64(i))})
		}
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	}
	touch("touchStart", -from/2, from/2)
	touch("touchMove", -to/2, to/2)
	touch("touchEnd")
}

// colourAt is the colour of one of the two pictures, so far right of and below its middle.
func colourAt(side string, dx, dy int) string {
	const read = `(c => c.getContext("2d").getImageData(c.width/2 + %d, c.height/2 + %d, 1, 1).data.slice(0, 3))(byId(%q))`
	return fmt.Sprintf(read, dx, dy, side)
}
