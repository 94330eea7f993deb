package main

import (
	"net/http"
	"os"

	"gorm.io/gorm"
)

type user struct{ Name, Home string }

func main() {
	db, _ := gorm.Open(nil)
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s := r.FormValue("s")
		var u user
		db.Where("name = '" + s + "'").First(&u)     // taint: sql
		db.Where("name = ?", s).First(&u)            // clean
		db.Where(&user{Name: s}).First(&u)           // clean
		db.Where(map[string]any{"name": s}).Find(&u) // clean
		db.First(&u, s)                              // taint: sql
		db.First(&u, "name = ?", s)                  // clean
		if db.Where("name = ?", s).First(&u).Error == nil {
			os.Open("/home/" + s) // clean
		}
		if db.Where("name = ?", s).Or("id = 1").First(&u).Error == nil {
			os.Open("/home/" + s) // taint: path
		}
		db.Order(s).Find(&u)                           // taint: sql
		db.Raw(s).Scan(&u)                             // taint: sql
		db.Exec("DELETE FROM users WHERE name = ?", s) // clean
		db.Model(&u).Update("name", gorm.Expr(s))      // taint: sql
		os.Open(u.Home)                                // clean
	})
}
