# With its generic API, and the first version under its own import path.
version: 1

sources:
  - label: &stored stored data
    with: stored
    function: "{gorm.io,github.com/jinzhu}/gorm.{DB,Association}.{First,Last,Take,Find,FindInBatches,FirstOrInit,FirstOrCreate,Scan}"
    to: 0
  - {label: *stored, with: stored, function: ["{gorm.io,github.com/jinzhu}/gorm.DB.{Pluck,ScanRows}", gorm.io/gorm.ExecInterface.Scan], to: 1}
  - {label: *stored, with: stored, function: "gorm.io/gorm.ExecInterface.{First,Last,Take,Find}"}

sinks:
  - kind: sql
    function:
      - "{gorm.io,github.com/jinzhu}/gorm.{Expr,DB.Raw,DB.Exec,DB.Table,DB.Group,DB.Joins,DB.InnerJoins,DB.Pluck}"
      - gorm.io/gorm.*Interface.{Raw,Table,Group}
    args: 0
  - kind: sql
    function: gorm.io/gorm.*Interface.{Exec,Count}
    args: 1
  - kind: sql
    field: gorm.io/gorm/clause.{Expr.SQL,NamedExpr.SQL,Locking.Strength,Locking.Options}
  # A struct or a map in these places is turned into bound parameters.
  - kind: sql
    function:
      - "{gorm.io,github.com/jinzhu}/gorm.DB.{Where,Not,Or,Having,Order,Select,Distinct}"
      - gorm.io/gorm.{*Interface,JoinBuilder,PreloadBuilder}.{Where,Not,Or,Having,Order,Select,Distinct}
    args: 0
    type: [string, "[]string"]
  - kind: sql
    function: "{gorm.io,github.com/jinzhu}/gorm.{DB,Association}.{First,Last,Take,Find,Delete,FirstOrInit,FirstOrCreate,Preload}"
    args: 1
    type: string
  # Without a placeholder, what follows the first column is more columns.
  - kind: sql
    function: gorm.io/gorm.{DB,*Interface,JoinBuilder,PreloadBuilder}.{Select,Distinct}
    type: [string, "[]string"]
    if: {0: "^[^?@]+$"}

sanitizers:
  - type: ["{gorm.io,github.com/jinzhu}/gorm.{DB,Association}", "gorm.io/gorm.{*Interface,JoinBuilder,PreloadBuilder}"]

propagation:
  - function: ["{gorm.io,github.com/jinzhu}/gorm.{DB,Association}.*", "gorm.io/gorm.*Interface.*"]
