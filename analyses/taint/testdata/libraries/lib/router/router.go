package router

import (
	"context"
	"net/http"
)

type key int

const Rest key = 1

type Router struct{ routes map[string]http.HandlerFunc }

func New() *Router { return &Router{map[string]http.HandlerFunc{}} }

func (m *Router) Handle(prefix string, h http.HandlerFunc) { m.routes[prefix] = h }

func (m *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for prefix, h := range m.routes {
		h(w, r.WithContext(context.WithValue(r.Context(), Rest, r.URL.Path[len(prefix):])))
	}
}

func Param(ctx context.Context) string { return ctx.Value(Rest).(string) }
