# Where untrusted data enters through the standard library.
version: 1

sources:
  - type: net/http.Request
    label: request data
    entry: true
    # Beside one of these, a request is on its way out.
    except: [net/http.Response, net/http.Client, net/url.URL, "[]net/http.Request"]
