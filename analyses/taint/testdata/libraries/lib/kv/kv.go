package kv

import (
	"reflect"

	"dep.invalid/lib/log"
)

type DB struct {
	path string
	log  *log.Logger
	rows map[string]string
}

func Open(path string, lg *log.Logger) *DB { return &DB{path, lg, map[string]string{}} }

func (d *DB) Path() string { return d.path }

func (d *DB) Put(key, value string) { d.rows[key] = value }

func (d *DB) Get(key string) string {
	d.log.Debug("get", key)
	return d.rows[key]
}

func (d *DB) Scan(key string, into any) error {
	reflect.ValueOf(into).Elem().SetString(d.rows[key])
	return nil
}

type Getter interface{ Get(key string) string }
