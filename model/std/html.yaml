version: 1
functions:
  - function: html.EscapeString
    reads: s
    ensures: len(result) >= len(s)
  - function: html/template.New
    ensures: result != nil
  - function: html/template.Must
    ensures: err == nil && result == t
  - function: html/template.Template.Parse
    ensures: result1 == nil => result0 != nil
