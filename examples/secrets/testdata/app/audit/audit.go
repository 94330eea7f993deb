package audit // want package:"summaries"

import "log"

func Record(what string) { log.Println("audit:", what) }

func Each(list []string, visit func(string)) {
	for _, s := range list {
		visit(s)
	}
}
