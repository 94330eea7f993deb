# What a file of the first release says must hold, whatever is known of text.
version: 1
kinds: [{name: own}]
sinks:
  - {kind: own, function: released/lib.Own}
  - {kind: redirect, function: released/lib.Send, args: to, if: {how: "^refresh$"}}
propagation:
  - {function: "released/lib.{Render,Last,Slash}", from: 0, to: result}
  - {function: released/lib.Decode, from: 0, to: result, restores: xss}
  - {function: html.EscapeString, from: 0, to: result}
