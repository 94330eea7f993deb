version: 1
functions:
  - function: [text/template.New, text/tabwriter.NewWriter]
    ensures: result != nil
  - function: text/template.Must
    ensures: err == nil && result == t
  - function: text/template.Template.Parse
    ensures: result1 == nil => result0 != nil
