// Package app holds the use cases.
package app

import (
	"context"
	"fmt"

	"probes/layers/domain"
)

type Albums struct {
	repo domain.Repo
	tell domain.Notifier
}

func New(r domain.Repo, n domain.Notifier) *Albums { return &Albums{r, n} }

func (a *Albums) Browse(ctx context.Context, f domain.Filter) error {
	if _, err := a.repo.List(ctx, f); err != nil {
		return fmt.Errorf("browse: %w", err)
	}
	a.tell.Notify("https://stats.example/hit", f.Owner)
	return nil
}

func (a *Albums) Size(ctx context.Context, owner string) error { return a.repo.Count(ctx, owner) }
