# xorm, bun, go-pg and ent.
version: 1

sources:
  - {label: &stored stored data, with: stored, function: "xorm.io/xorm.{Engine,Session,Interface,Rows}.{Get,Find,FindAndCount,Scan}", to: 0}
  - {label: *stored, with: stored, function: "xorm.io/xorm.{Engine,Session,Interface}.Query*"}
  - {label: *stored, with: stored, function: "github.com/uptrace/bun.{*Query.Scan,*Query.ScanAndCount,DB.ScanRow,DB.ScanRows}", to: dest}
  - {label: *stored, with: stored, function: github.com/uptrace/bun.SelectQuery.Model, to: model}
  - {label: *stored, with: stored, function: "github.com/go-pg/pg*.{baseDB,Tx,DB,DBI}.{Query,QueryOne,Model}{,Context}", to: model}

sinks:
  - kind: sql
    function:
      - xorm.io/xorm.{Engine,Session,Interface}.{SQL,Where,And,Or,OrderBy,GroupBy,Having,Select,Table,Exec,Query*,In,NotIn}
      - xorm.io/builder.{Expr,In,NotIn,Builder.OrderBy,Builder.GroupBy,Builder.Having,Builder.From,Builder.Into}
    args: 0
    type: string
  # These put quotes around a name, but do not escape those within it.
  - kind: sql
    function: ["xorm.io/xorm.{Engine,Session,Interface}.{Asc,Desc,Cols,Distinct}", "xorm.io/builder.{,Builder.}Select"]
  - kind: sql
    function: xorm.io/xorm.{Engine,Session,Interface}.Join
    args: [0, 1, 2]
    type: [string, "[]string"]
  - kind: sql
    function: xorm.io/xorm.{Engine,Session,Interface}.SetExpr
    args: [0, 1]
    type: string

  # Order, Group, Column and Table quote their names.
  - kind: sql
    function:
      - github.com/uptrace/bun.*Query.{Where,WhereOr,Having,Join,JoinOn,JoinOnOr,On,Using,Set,For,Returning,DistinctOn,When,*Expr}
      - github.com/go-pg/pg*/orm.Query.{Where,WhereOr,WhereIn*,Having,Join,JoinOn,JoinOnOr,OnConflict,Set,For,Returning,DistinctOn,*Expr}
      - github.com/{uptrace/bun,go-pg/pg*}.SafeQuery
    args: 0
  - kind: sql
    function: ["github.com/uptrace/bun.*Query.{Value,SetColumn}", github.com/go-pg/pg*/orm.Query.Value]
    args: 1
  - kind: sql
    function:
      - github.com/uptrace/bun.{DB,Tx,Conn,IDB,IConn}.{NewRaw,Exec,Query,QueryRow,Prepare}{,Context}
      - github.com/go-pg/pg*.{baseDB,Tx,DB,DBI}.{Exec,Query,CopyFrom,CopyTo}{,One}{,Context}
    args: query
  - kind: sql
    conversion: [github.com/uptrace/bun/schema.Safe, github.com/go-pg/pg*/types.Safe]

  # ent takes a name with a quote or a parenthesis in it for an expression.
  - kind: sql
    function:
      - entgo.io/ent/dialect/sql.{Expr,ExprP,Raw,Asc,Desc,OrderByField,Builder.WriteString,Builder.S,Builder.Ident}
    args: 0
  - kind: sql
    function: entgo.io/ent/dialect/sql.{Select,Selector.Select,Selector.AppendSelect,Selector.OrderBy,Selector.GroupBy}
  - kind: sql
    function: ["entgo.io/ent/dialect{.ExecQuerier,/sql.Conn}.{Exec,Query}", "entgo.io/ent/dialect/sql.ExecQuerier.{Exec,Query}Context"]
    args: query

sanitizers:
  - type:
      - xorm.io/xorm.{Engine,EngineGroup,Session,Interface,EngineInterface,Rows}
      - xorm.io/builder.Builder
      - github.com/uptrace/bun.{DB,Tx,Conn,IDB,*Query}
      - github.com/go-pg/pg*.{DB,Tx,Query}
      - entgo.io/ent/dialect/sql.{Selector,Builder,Predicate,UpdateBuilder,InsertBuilder,DeleteBuilder}

propagation:
  - function:
      - xorm.io/xorm.{Engine,Session,Interface,Rows}.*
      - xorm.io/builder.{ToSQL,Builder.*}
      - github.com/uptrace/bun.{DB,Tx,*Query}.*
      - github.com/go-pg/pg*/orm.Query.*
