// Package domain declares what the layers share.
package domain

import (
	"context"
)

type Filter struct {
	Owner, Sort string
	Limit       int
}

type Repo interface {
	List(ctx context.Context, f Filter) ([]string, error)
	Count(ctx context.Context, owner string) error
}

type Notifier interface{ Notify(target, text string) }

type NotFound struct{ Kind, Name string }

func (e *NotFound) Error() string { return e.Kind + " " + e.Name + " not found" }
