# sqlx, pgx and gorm.
version: 1

sinks:
  - kind: sql
    function:
      - github.com/jmoiron/sqlx.{,DB.,Tx.,Conn.}{Get,Select,MustExec,NamedExec,NamedQuery,Queryx,QueryRowx,Preparex,PrepareNamed}{,Context}
      - github.com/jmoiron/sqlx.{Queryer,Execer,Preparer}{,Context}.*
    args: query
  - kind: sql
    function: github.com/jackc/pgx*.{Conn,Tx,Pool}.{Query,QueryRow,Exec,Prepare}
    args: sql
  - kind: sql
    function: github.com/jackc/pgx*.Batch.Queue
    args: 0
  - kind: sql
    function: gorm.io/gorm.DB.{Raw,Exec,Table,Group,Joins,InnerJoins,Pluck}
    args: 0
  - kind: sql
    function: gorm.io/gorm.Expr
    args: 0
  # A struct or a map in these places is turned into bound parameters.
  - kind: sql
    function: gorm.io/gorm.DB.{Where,Not,Or,Having,Order,Select,Distinct}
    args: 0
    type: [string, "[]string"]
  - kind: sql
    function: gorm.io/gorm.DB.{First,Last,Take,Find,Delete,FirstOrInit,FirstOrCreate,Preload}
    args: 1
    type: string

sanitizers:
  - type:
      - github.com/jmoiron/sqlx.{DB,Tx,Conn,Stmt,NamedStmt,Rows,Row}
      - github.com/jackc/pgx*.{Conn,Tx,Pool,Rows,Row,Batch}
      - gorm.io/gorm.DB
  - function: github.com/jackc/pgx*.Identifier.Sanitize
    kinds: sql

propagation:
  - function: gorm.io/gorm.DB.*
  - function: github.com/jmoiron/sqlx.{In,Named}
    from: query
    to: result
  - function: github.com/jmoiron/sqlx.{In,Named}
    from: arguments
    to: result1
