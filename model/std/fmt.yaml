version: 1
functions:
  - function: fmt.{Sprint,Sprintf}
    formats: a
  - function: fmt.Sprintln
    formats: a
    ensures: len(result) >= 1
  - function: fmt.Errorf
    formats: a
    wraps: a
    ensures: result != nil
  - function: fmt.{Print,Printf,Println}
    formats: a
    synchronizes: true
    ensures: n >= 0
  - function: fmt.{Fprint,Fprintf,Fprintln}
    formats: a
    calls: w.Write
  - function: fmt.{Append,Appendf,Appendln}
    formats: a
    writes: b
    returns: b
    ensures: len(result) >= len(b)
  - function: fmt.{Sscan,Sscanf,Sscanln}
    writes-deep: a
    formats: a
    via: Scan
    ensures: n >= 0 && n <= len(a)
