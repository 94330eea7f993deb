version: 1

kinds:
  - name: sql
    sink: an SQL query
    characters: "'\"`\\;() \t\r\n"
  - name: command
    sink: a command line
    characters: "'\"`\\;()|&$<> \t\r\n"
  - name: path
    sink: a file path
    characters: /\
  - name: ssrf
    sink: the URL of an outgoing request
    characters: ./\:@
    host-only: true
  - name: xss
    sink: an HTML response
    characters: <>"'
  - name: redirect
    sink: the target of a redirect
    characters: ./\:@
    host-only: true
