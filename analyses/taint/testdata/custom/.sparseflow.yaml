version: 1

kinds:
  - name: ldap
    sink: an LDAP filter
    characters: ()*\

sources:
  - function: os.Getenv
    label: the environment
    kinds: ldap
  - function: custom/directory.Queue.Next
    to: into
  - field: custom/directory.Message.Body
  - parameter: raw*
    in: main.*
  - type: custom/directory.Ticket

sinks:
  - kind: ldap
    function: custom/directory.Conn.Search*
    args: filter
  - kind: ldap
    field: custom/directory.Request.Filter
  - kind: path
    function: custom/directory.Export
    args: 1
    unless: {0: ^memory$}

sanitizers:
  - function: custom/directory.Escape
    kinds: ldap

validators:
  - function: custom/directory.IsName
    returns: true

propagation:
  - function: custom/directory.Pick
    from: 1
    to: result
  - function: strings.ToTitle
