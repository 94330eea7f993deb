package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// cost is what one run took. Memory is the peak of a process, or the heap that
// work in this process keeps.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

// A contender runs once and reports its cost.
type contender func() cost

// race runs the contenders in turns, so that all meet the same noise, and
// returns the median cost of each. A first turn warms the caches.
func race(contenders ...contender) []cost {
	samples := make([][]cost, len(contenders))
	for turn := range *runs + 1 {
		for i, run := range contenders {
			if c := run(); turn > 0 {
				samples[i] = append(samples[i], c)
			}
		}
	}
	medians := make([]cost, len(contenders))
	for i, s := range samples {
		medians[i] = cost{
			wall:   median(s, func(c cost) time.Duration { return c.wall }),
			cpu:    median(s, func(c cost) time.Duration { return c.cpu }),
			memory: median(s, func(c cost) int64 { return c.memory }),
		}
	}
	return medians
}

func median[T ~int64](samples []cost, part func(cost) T) T {
	values := make([]T, len(samples))
	for i, c := range samples {
		values[i] = part(c)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// inProcess runs work here. What work returns counts as memory kept. The
// collector is off, or whoever set it going would pay for marking all the input.
func inProcess[T any](work func() T) contender {
	return func() cost {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		heap := liveHeap()
		start, cpu := time.Now(), cpuTime()
		kept := work()
		c := cost{wall: time.Since(start), cpu: cpuTime() - cpu}
		c.memory = liveHeap() - heap
		runtime.KeepAlive(kept)
		return c
	}
}

// timed is inProcess for work that keeps nothing.
func timed(work func()) contender {
	return func() cost {
		runtime.GC()
		start, cpu := time.Now(), cpuTime()
		work()
		return cost{wall: time.Since(start), cpu: cpuTime() - cpu}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= time.Millisecond:
		return figure(d.Seconds()*1e3) + " ms"
	}
	return figure(d.Seconds()*1e6) + " µs"
}

func mebibytes(n int64) string { return fmt.Sprintf("%d MiB", (n+1<<19)>>20) }

// ratio says how many times b goes into a.
func ratio[T ~int64 | ~int](a, b T) string { return figure(float64(a)/float64(b)) + "x" }

func figure(x float64) string {
	switch {
	case x >= 100:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case x >= 10:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}
