package stored

import (
	"database/sql"
	"fmt"
)

func read(db *sql.DB) {
	var id int
	var name string
	db.QueryRow("SELECT id, name FROM users").Scan(&id, &name)
	db.Exec("DELETE FROM posts WHERE author = '" + name + "'") // taint: sql
	db.Exec(fmt.Sprint("DELETE FROM posts WHERE id = ", id))   // clean
}
