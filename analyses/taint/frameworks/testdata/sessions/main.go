package main

import (
	"net/http"
	"os"

	"github.com/golang-jwt/jwt/v5"
	"github.com/gorilla/securecookie"
	"github.com/gorilla/sessions"
)

var (
	store = sessions.NewFilesystemStore("/var/sessions")
	codec = securecookie.New(nil, nil)
)

func signed(w http.ResponseWriter, r *http.Request) {
	session, _ := store.Get(r, "user")
	os.Open(session.Values["home"].(string)) // clean
	session.Values["home"] = r.FormValue("home")
	os.Open(session.Values["home"].(string)) // taint: path
	session.Save(r, w)                       // clean

	var home string
	codec.Decode("home", r.FormValue("cookie"), &home)
	os.Open(home) // clean

	var verified, unverified jwt.RegisteredClaims
	jwt.ParseWithClaims(r.FormValue("token"), &verified, nil)
	os.Open(verified.Subject) // clean
	token, _, _ := jwt.NewParser().ParseUnverified(r.FormValue("token"), &unverified)
	os.Open(token.Raw) // taint: path
}

func main() { http.HandleFunc("/", signed) }
