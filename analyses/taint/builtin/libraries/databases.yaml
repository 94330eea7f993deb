# Drivers and thin layers: sqlx, pgx with pgconn, lib/pq, and the stores bbolt and Redis.
version: 1

sources:
  - label: &stored stored data
    with: stored
    function:
      - github.com/jmoiron/sqlx.{,*.}{Get,Select,Scan,StructScan,MapScan}{,Context}
      - github.com/jackc/pgx*.{Row,Rows,CollectableRow}.Scan
    to: dest
  - label: *stored
    with: stored
    function:
      - github.com/jmoiron/sqlx.{Row,Rows}.SliceScan
      - github.com/jackc/pgx*.{Rows.Values,Rows.RawValues,Collect*Row,CollectRows,AppendRows}
      - go.etcd.io/bbolt.Bucket.Get
      - github.com/redis/go-redis*.{String,StringSlice,Slice,MapStringString,}Cmd.{Val,Result,Bytes,Text}
  - {label: *stored, with: stored, function: github.com/jackc/pgx*.ForEachRow, to: scans}
  - {label: *stored, with: stored, function: "go.etcd.io/bbolt.Cursor.{First,Last,Next,Prev,Seek}", to: results}
  - {label: *stored, with: stored, function: [go.etcd.io/bbolt.Bucket.ForEach, github.com/redis/go-redis*.*Cmd.Scan], to: 0}

sinks:
  - kind: sql
    function:
      - github.com/jmoiron/sqlx.{,DB.,Tx.,Conn.}{Get,Select,MustExec,NamedExec,NamedQuery,Queryx,QueryRowx,Preparex,PrepareNamed}{,Context}
      - github.com/jmoiron/sqlx.{Queryer,Execer,Preparer}{,Context}.*
    args: query
  - kind: path
    function: github.com/jmoiron/sqlx.LoadFile{,Context}
    args: path
  - kind: sql
    function:
      - github.com/jackc/pgx*.{Conn,Tx,Pool}.{Query,QueryRow,Exec,Prepare}
      - github.com/jackc/*pgconn.{PgConn,Batch,Pipeline}.{Exec,ExecParams,Prepare,CopyTo,CopyFrom,SendPrepare,SendQueryParams}
    args: sql
  - kind: sql
    function: github.com/jackc/pgx*.Batch.Queue
    args: 0
  - kind: sql
    field: github.com/jackc/pgx*.QueuedQuery.SQL

sanitizers:
  - type:
      - github.com/jmoiron/sqlx.{DB,Tx,Conn,Stmt,NamedStmt,Rows,Row}
      - github.com/jackc/pgx*.{Conn,Tx,Pool,Rows,Row,Batch,BatchResults}
      - github.com/jackc/*pgconn.{PgConn,Pipeline}
      - go.etcd.io/bbolt.{DB,Tx,Bucket,Cursor}
  - function:
      - github.com/jackc/pgx*.Identifier.Sanitize
      - github.com/jackc/*pgconn.PgConn.EscapeString
      - github.com/lib/pq.CopyIn{,Schema}
    kinds: sql

propagation:
  # A key or a bound value chooses what is read, but is no part of it.
  - function:
      - github.com/jmoiron/sqlx.{Stmt,NamedStmt,Rows,Row}.*
      - github.com/jackc/pgx*.{Rows,Row}.*
      - go.etcd.io/bbolt.{Bucket,Cursor}.*
      - github.com/redis/go-redis*.{cmdable,*Cmdable}.*
  - function: github.com/jmoiron/sqlx.{In,Named,Rebind,BindNamed,*.Rebind,*.BindNamed}
    from: query
    to: result
  - function: github.com/jmoiron/sqlx.{In,Named,BindNamed,*.BindNamed}
    from: arguments
    to: result1
