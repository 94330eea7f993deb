package main

import (
	"net/http"

	"github.com/jinzhu/gorm"
)

type user struct{ Name string }

func handle(db *gorm.DB, r *http.Request) {
	s := r.FormValue("s")
	db.Where("name = '" + s + "'") // taint: sql
	db.Where("name = ?", s)        // clean
	db.Where(&user{Name: s})       // clean
	db.Order(s)                    // taint: sql
	db.Raw("SELECT " + s)          // taint: sql
	db.First(&user{}, s)           // taint: sql
	db.Update("name", s)           // clean
}

func main() {}
