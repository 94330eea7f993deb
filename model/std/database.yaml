version: 1
functions:
  - function:
      - database/sql.{Open,DB.Begin,DB.BeginTx,DB.Conn}
      - database/sql.{DB,Tx}.{Exec,Prepare,Query}{,Context}
      - database/sql.Stmt.{Exec,Query}{,Context}
    ensures: result1 == nil => result0 != nil
  - function: database/sql.{DB,Tx,Stmt}.QueryRow{,Context}
    ensures: result != nil
