package audit

import "log"

func Record(what string) { log.Println("audit:", what) } // bug: secrets/logged DB_PASSWORD

func Each(list []string, visit func(string)) {
	for _, s := range list {
		visit(s)
	}
}
