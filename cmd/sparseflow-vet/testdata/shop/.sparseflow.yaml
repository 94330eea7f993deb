version: 1
sources:
  - function: shop/frame.Param
sinks:
  - kind: sql
    function: shop/frame.Query
    args: text
