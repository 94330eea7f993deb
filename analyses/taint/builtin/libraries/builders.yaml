# squirrel and goqu. Text is reported where a builder takes it, so that the query
# which comes out is clean whatever values are bound in it.
version: 1

sources:
  - {label: stored data, with: stored, function: "github.com/Masterminds/squirrel.{*Builder,RowScanner}.Scan{,Context}", to: arguments}
  - {label: stored data, with: stored, function: "github.com/doug-martin/goqu*.*.Scan{Struct,Val}{,s}{,Context}", to: i}

sinks:
  - kind: sql
    function:
      - github.com/Masterminds/squirrel.*Builder{,Type}.{Where,Having,Column,JoinClause,OrderByClause,*Join,Prefix,Suffix,From,Into,Table,Set,Else}
      - github.com/Masterminds/squirrel.{,StatementBuilderType.}{Expr,Insert,Replace,Update,Delete}
      - github.com/doug-martin/goqu*.{L,Literal,Func}
    args: 0
    type: string
  - kind: sql
    function: github.com/Masterminds/squirrel.{,*Builder.,StatementBuilderType.}{Select,Columns,OrderBy,GroupBy,Options,When,Case,ConcatExpr}
    type: [string, "[]string"]
  # The keys of Eq and its kin are written as they are.
  - kind: sql
    field: github.com/Masterminds/squirrel.{Eq,NotEq,Like,NotLike,ILike,NotILike,Lt,LtOrEq,Gt,GtOrEq}.keys
  - kind: sql
    function: github.com/Masterminds/squirrel.*Builder{,Type}.{Where,Having,SetMap}
    args: 0.keys
  - kind: sql
    function: github.com/doug-martin/goqu*.{,Tx}Database.{Exec,Prepare,Query,QueryRow,ScanStruct,ScanStructs,ScanVal,ScanVals}{,Context}
    args: query

sanitizers:
  - type: ["github.com/Masterminds/squirrel.*Builder{,Type}", "github.com/doug-martin/goqu*.{*Dataset,Database,TxDatabase}"]

propagation:
  - function: ["github.com/Masterminds/squirrel.{*Builder.*,*.ToSql}", "github.com/doug-martin/goqu*.*Dataset.*"]
