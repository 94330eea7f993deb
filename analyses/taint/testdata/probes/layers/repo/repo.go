// Package repo stores albums.
package repo

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"probes/layers/domain"
)

type SQL struct{ DB *sql.DB }

func (s SQL) List(ctx context.Context, f domain.Filter) ([]string, error) {
	s.DB.QueryContext(ctx, fmt.Sprintf("SELECT 1 FROM albums WHERE owner = $1 LIMIT %d", f.Limit), f.Owner) // clean
	_, err := s.DB.QueryContext(ctx, "SELECT name FROM albums ORDER BY "+f.Sort)                            // taint: sql
	if err != nil {
		return nil, &domain.NotFound{Kind: "owner", Name: f.Owner}
	}
	return nil, nil
}

func (s SQL) Count(ctx context.Context, owner string) error {
	_, err := s.DB.ExecContext(ctx, "SELECT count(*) FROM albums WHERE owner = '"+owner+"'") // clean
	return err
}

type Files struct{ Dir string }

func (d Files) List(ctx context.Context, f domain.Filter) ([]string, error) {
	_, err := os.ReadDir(filepath.Join(d.Dir, f.Owner)) // clean
	return nil, err
}

func (d Files) Count(ctx context.Context, owner string) error {
	_, err := os.ReadDir(filepath.Join(d.Dir, owner)) // taint: path
	return err
}

type Logged struct{ domain.Repo }

func (l Logged) List(ctx context.Context, f domain.Filter) ([]string, error) {
	slog.Info("list", "owner", f.Owner)
	return l.Repo.List(ctx, f)
}
