version: 1
functions:
  # An error may hold the value that could not be encoded.
  - function: encoding/json.{Marshal,MarshalIndent}
    formats: v
    via: [MarshalJSON, MarshalJSONTo, MarshalText, AppendText, IsZero]
    returns: v
  # The methods are given parts of data.
  - function: encoding/json.Unmarshal
    keeps: data
    writes-deep: v
    formats: v
    via: [UnmarshalJSON, UnmarshalJSONFrom, UnmarshalText]
