package leaks

import (
	"io"
	"log"
	"net/http"
)

func skim(body io.ReadCloser) { io.CopyN(io.Discard, body, 64) }

func finish(c io.Closer) {
	if err := c.Close(); err != nil {
		log.Print(err)
	}
}

func OnlyRead(c *http.Client, q *http.Request) (int, error) {
	reply, err := c.Do(q) // bug: resource/leak
	if err != nil {
		return 0, err
	}
	defer skim(reply.Body)
	return reply.StatusCode, nil
}

func Closed(c *http.Client, q *http.Request) (int, error) {
	reply, err := c.Do(q) // clean
	if err != nil {
		return 0, err
	}
	defer finish(reply.Body)
	return reply.StatusCode, nil
}
