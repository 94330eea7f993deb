// Package store keeps products in a database.
package store

import "database/sql"

type SQL struct{ DB *sql.DB }

func (s SQL) Products(where, order string, args ...any) error {
	rows, err := s.DB.Query("SELECT id FROM products WHERE "+where+" ORDER BY "+order, args...)
	if err != nil {
		return err
	}
	return rows.Close()
}
