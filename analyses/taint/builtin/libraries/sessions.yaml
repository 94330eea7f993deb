# gorilla's sessions and securecookie, and golang-jwt. What a server has signed is
# its own, though it comes back in a request.
version: 1

propagation:
  - function:
      - github.com/gorilla/sessions.{Store,CookieStore,FilesystemStore}.{Get,New,Save}
      - github.com/gorilla/sessions.{Save,Session.Save,GetRegistry}
      - github.com/gorilla/securecookie.{DecodeMulti,SecureCookie.Decode}
      - github.com/golang-jwt/jwt*.{,Parser.}Parse{,WithClaims}
