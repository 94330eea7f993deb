version: 1
functions:
  # An error may hold the value that could not be encoded.
  - function: encoding/json.{Marshal,MarshalIndent}
    formats: v
    via: &marshal [MarshalJSON, MarshalJSONTo, MarshalText, AppendText, IsZero]
    reflects: v
    ensures: result1 == nil => len(result0) >= 1
  # The encoder holds on to the error of its Writer, but not to that of v.
  - function: encoding/json.Encoder.Encode
    formats: v
    via: *marshal
    reflects: v
    runs-other-code: true
  # The methods are given parts of data.
  - function: encoding/json.Unmarshal
    keeps: data
    writes-deep: v
    formats: v
    via: &unmarshal [UnmarshalJSON, UnmarshalJSONFrom, UnmarshalText]
    reflects: v
  - function: encoding/json.Decoder.Decode
    writes-deep: v
    formats: v
    via: *unmarshal
    reflects: v
    runs-other-code: true
  - function: encoding/json.Valid
    reads: data
  - function: encoding/{json,xml,gob}.{NewDecoder,NewEncoder}
    ensures: result != nil
  - function: encoding/csv.{NewReader,NewWriter}
    ensures: result != nil

  - function: encoding/binary.{big,little}Endian.{Uint16,Uint32,Uint64}
    reads: [receiver, b]
  - function: encoding/binary.{big,little}Endian.{PutUint16,PutUint32,PutUint64}
    reads: receiver
    writes: b
  - function: encoding/binary.{big,little}Endian.{AppendUint16,AppendUint32,AppendUint64}
    reads: receiver
    writes: b
    returns: b
    ensures: len(result) > len(b)
  - function: encoding/binary.{big,little}Endian.{,Put}Uint16
    ensures: len(b) >= 2
  - function: encoding/binary.{big,little}Endian.{,Put}Uint32
    ensures: len(b) >= 4
  - function: encoding/binary.{big,little}Endian.{,Put}Uint64
    ensures: len(b) >= 8
  - function: encoding/binary.{Uvarint,Varint}
    reads: buf
    ensures: result1 <= len(buf) && result1 <= 10
  - function: encoding/binary.{PutUvarint,PutVarint}
    writes: buf
    ensures: result >= 1 && result <= 10 && result <= len(buf)

  - function: encoding/hex.EncodeToString
    reads: src
    ensures: len(result) >= len(src)
  - function: encoding/hex.DecodeString
    reads: s
    ensures: len(result0) <= len(s)
  - function: encoding/base64.Encoding.{DecodeString,EncodeToString}
    reads: [receiver, arguments]
