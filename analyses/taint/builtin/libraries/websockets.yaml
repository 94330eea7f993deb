# Those of gorilla, coder (once nhooyr) and x/net. A connection that was accepted is a
# source. One that the program dialled is none, like the response to its request.
version: 1

sources:
  - label: &message a WebSocket message
    function: ["github.com/gorilla/websocket.{,Upgrader.}Upgrade", "{github.com/coder,nhooyr.io}/websocket.Accept"]
  - label: *message
    type: "{github.com/gorilla,github.com/coder,nhooyr.io,golang.org/x/net}/websocket.Conn"
    entry: true

sinks:
  - {kind: ssrf, function: "github.com/gorilla/websocket.Dialer.Dial{,Context}", args: urlStr}
  - {kind: ssrf, function: "{github.com/coder,nhooyr.io}/websocket.Dial", args: 1}
  - {kind: ssrf, function: golang.org/x/net/websocket.Dial, args: 0}

propagation:
  - function:
      - github.com/gorilla/websocket.{Upgrade,Upgrader.Upgrade,Conn.Write*,Conn.NextWriter,Conn.*Addr,Conn.Subprotocol}
      - "{github.com/coder,nhooyr.io}/websocket{.Accept,.Conn.Writer,.Conn.Subprotocol,/wsjson.Write}"
      - golang.org/x/net/websocket.Codec.Send
  - function: ["github.com/gorilla/websocket.Conn.{ReadMessage,NextReader}", "{github.com/coder,nhooyr.io}/websocket.Conn.Read{,er}"]
    from: receiver
    to: result1
  - {function: github.com/gorilla/websocket.Conn.ReadJSON, from: receiver, to: [v, result], tag: json}
  - {function: "{github.com/coder,nhooyr.io}/websocket/wsjson.Read", from: c, to: [v, result], tag: json}
  - {function: golang.org/x/net/websocket.Codec.Receive, from: ws, to: [v, result], tag: json}
