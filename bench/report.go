package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

// reportPage measures the report for net/http: writing it, its size, and opening it.
func reportPage(s *workspace) {
	whole, plain := filepath.Join(s.dir, "whole.html"), filepath.Join(s.dir, "plain.html")
	c := race(
		s.sparseflow("const", "net/http"),
		s.sparseflow("report", "-o", whole, "net/http"),
		s.sparseflow("report", "-o", plain, "--findings=false", "net/http"),
	)
	size := func(name string) string { return figure(float64(must(os.Stat(name)).Size())/1e6) + " MB" }
	header("On `net/http`", "Whole process", "Time against `const`", "Page")
	row("`const`", timeAndMemory(c[0]), "", "")
	row("`report`", timeAndMemory(c[1]), ratio(c[1].wall, c[0].wall), size(whole))
	row("`report --findings=false`", timeAndMemory(c[2]), ratio(c[2].wall, c[0].wall), size(plain))

	if _, err := exec.LookPath("chromium"); err != nil {
		fmt.Println("\nWithout chromium, the page is not opened.")
		return
	}
	fmt.Printf("\nHeadless Chromium shows the first function after %s.\n", duration(opening(whole)))
}

// opening returns the time from asking a running browser for a report until its panes are drawn.
func opening(name string) time.Duration {
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1500, 900))...)
	defer stop()
	ctx, _ = chromedp.NewContext(ctx)
	return race(func() cost {
		check(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
		start := time.Now()
		check(chromedp.Do(ctx, chromedp.Navigate("file://"+name), chromedp.WaitReady(chromedp.CSS("body[aria-busy=false]"))))
		return cost{wall: time.Since(start)}
	})[0].wall
}
