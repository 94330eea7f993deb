package main

import (
	"context"
	"os"

	"github.com/beego/beego/v2/client/orm"
	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
	"github.com/redis/go-redis/v9"
	"github.com/uptrace/bun"
	"go.etcd.io/bbolt"
	"gorm.io/gorm"
	"xorm.io/xorm"
)

type site struct{ Logo string }

func withSqlx(db *sqlx.DB) {
	var sites []site
	key := new(site)
	db.Select(&sites, "SELECT logo FROM sites WHERE logo = ?", &key.Logo)
	os.Open(sites[0].Logo) // taint: path
	os.Open(key.Logo)      // clean
}

func withPgx(ctx context.Context, conn *pgx.Conn) {
	var logo string
	conn.QueryRow(ctx, "SELECT logo FROM sites").Scan(&logo)
	os.Open(logo) // taint: path
	rows, _ := conn.Query(ctx, "SELECT logo FROM sites")
	sites, _ := pgx.CollectRows(rows, pgx.RowToStructByName[site])
	os.Open(sites[0].Logo) // taint: path
}

func withORMs(ctx context.Context, g *gorm.DB, x *xorm.Engine, b *bun.DB, o orm.Ormer) {
	var first, second, third, fourth site
	g.First(&first)
	os.Open(first.Logo) // taint: path
	x.Get(&second)
	os.Open(second.Logo) // taint: path
	b.NewSelect().Model(&third).Scan(ctx)
	os.Open(third.Logo) // taint: path
	o.Read(&fourth)
	os.Open(fourth.Logo) // taint: path
	fifth, _ := gorm.G[site](g).First(ctx)
	os.Open(fifth.Logo) // taint: path
}

func withStores(ctx context.Context, bucket *bbolt.Bucket, cache *redis.Client) {
	os.Open(string(bucket.Get([]byte("logo")))) // taint: path
	os.Open(cache.Get(ctx, "logo").Val())       // taint: path
}

func main() {}
