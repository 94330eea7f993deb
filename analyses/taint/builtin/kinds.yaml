version: 1

kinds:
  - name: sql
    sink: an SQL query
    severity: high
    cwe: 89
  - name: command
    sink: a command line
    severity: critical
    cwe: 78
  - name: path
    sink: a file path
    severity: high
    cwe: 22
  - name: ssrf
    sink: the URL of an outgoing request
    severity: high
    cwe: 918
  - name: xss
    sink: an HTML response
    severity: high
    cwe: 79
  - name: redirect
    sink: the target of a redirect
    severity: medium
    cwe: 601
