package config

import "os"

type Config struct{ User, Password string }

func Load() *Config {
	return &Config{User: os.Getenv("DB_USER"), Password: os.Getenv("DB_PASSWORD")}
}

func (c *Config) URL() string { return "postgres://" + c.User + ":" + c.Password + "@db" }

var token = os.Getenv("API_TOKEN")

func Token() string { return token }
