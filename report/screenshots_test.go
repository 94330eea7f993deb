package report_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/report"
)

var screenshots = flag.String("screenshots", "", "write pictures of a report to this `directory`")

// TestScreenshots makes the pictures to look at after a change of style. One is docs/report.png.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("needs -screenshots")
	}
	t.Chdir("..")
	b := newTab(t)
	b.open(newPage(t, interval.Analysis{}, report.Options{Title: "./testdata/samples/explain", Name: "interval", Verb: "in"}, "./testdata/samples/explain"))
	b.click("#source .row:nth-child(28) .name", "limit")
	evaluate[bool](b, `time.value = 47, time.dispatchEvent(new Event("input"))`)
	graphs := []string{"Control flow", "Control flow", "Def-use", "Dominators"}
	for _, scheme := range []string{"light", "dark"} {
		for _, width := range []int64{1500, 420} {
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
			require.NoError(t, err)
			b.do(chromedp.EmulateViewport(width, 860))
			b.click("#graphs button", graphs[0])
			graphs = graphs[1:]
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", scheme, width)), picture, 0o666))
		}
	}
}
