package leaks

import (
	"context"
	"time"
)

func Dropped(parent context.Context, job func(context.Context) error) error {
	limited, stop := context.WithTimeout(parent, time.Minute) // bug: resource/leak
	if err := job(limited); err != nil {
		return err
	}
	stop()
	return nil
}

var (
	shift    context.Context
	endShift context.CancelFunc
)

func Begin(parent context.Context) {
	shift, endShift = context.WithCancel(parent) // clean
}

func End() error {
	if endShift == nil {
		return nil
	}
	endShift()
	return shift.Err()
}
