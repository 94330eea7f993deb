version: 1
functions:
  - function: [crypto/md5.Sum, crypto/sha1.Sum, crypto/sha256.Sum256, crypto/sha512.Sum512]
    reads: data
  - function: crypto/{md5,sha1,sha256,sha512}.New
    reads: arguments
    ensures: result != nil
  - function: crypto/subtle.ConstantTimeCompare
    reads: arguments
    ensures: [result >= 0 && result <= 1, result == 1 => len(x) == len(y)]
  - function: crypto/hmac.Equal
    reads: arguments
    ensures: result => len(mac1) == len(mac2)
  - function: crypto/x509.NewCertPool
    ensures: result != nil
  - function: crypto/aes.NewCipher
    ensures: result1 == nil => result0 != nil
