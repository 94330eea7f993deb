package numbers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"sources/numbers/audit"
)

type card struct {
	PIN    uint16
	Digits uint8
	Stolen bool
}

func parsed(w http.ResponseWriter, r *http.Request) {
	text := r.FormValue("pin")
	pin, err := strconv.Atoi(text)
	if err != nil {
		return
	}
	audit.Record(text)                   // taint: pin
	audit.Record(pin)                    // taint: pin
	audit.Record(float64(pin + 1))       // taint: pin
	audit.Record(strconv.Itoa(pin))      // taint: pin
	audit.Record(fmt.Sprintf("%x", pin)) // taint: pin
	audit.Record(audit.Double(pin))      // taint: pin
	audit.Record(audit.Double(7))        // clean
	audit.Record(audit.Mask(pin))        // clean

	os.Open(fmt.Sprint(pin))     // clean
	os.Open(text)                // clean
	os.Open(r.FormValue("name")) // taint: path
}

func decoded(w http.ResponseWriter, r *http.Request) {
	var c card
	json.NewDecoder(r.Body).Decode(&c)
	audit.Record(c.PIN)    // taint: pin
	audit.Record(c.Digits) // taint: pin
	audit.Record(c.Stolen) // taint: pin
	c.PIN = 0
	audit.Record(c.PIN)           // clean
	os.Open(fmt.Sprint(c.Stolen)) // clean
}
