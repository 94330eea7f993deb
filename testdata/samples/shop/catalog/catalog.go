// Package catalog turns searches into conditions on products.
package catalog

// Query is a search. Text becomes a bound parameter and Sort is checked, but
// Brand is pasted into the condition.
type Query struct{ Text, Brand, Sort string }

type Store interface {
	Products(where, order string, args ...any) error
}

type Catalog struct{ store Store }

func New(s Store) *Catalog { return &Catalog{s} }

var sortable = map[string]bool{"name": true, "price": true}

func (c *Catalog) Search(q Query) error {
	if !sortable[q.Sort] {
		q.Sort = "name"
	}
	where := "name LIKE $1 AND brand = '" + q.Brand + "'"
	return c.store.Products(where, q.Sort, q.Text)
}
