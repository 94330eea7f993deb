package shapes

import (
	"encoding/json"
	"net/http"
	"os"
)

type query struct{ Project string }

func decode[Q any](r *http.Request, into Q) { json.NewDecoder(r.Body).Decode(into) }

func Generic(r *http.Request) {
	q := new(query)
	decode(r, q)
	os.Open(q.Project) // taint: path
}
