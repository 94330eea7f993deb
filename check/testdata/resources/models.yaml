version: 1
resources:
  - name: lease
    acquire: example.com/rules/resources/store.Pool.Get
    release: example.com/rules/resources/store.Pool.Put
