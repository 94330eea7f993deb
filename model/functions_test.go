package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/aes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"crypto/x509"
	"database/sql"
	"encoding/base64"
	"encoding/binary"
	"encoding/csv"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"html"
	htmltemplate "html/template"
	"io"
	"log"
	"log/slog"
	"math"
	"math/big"
	"math/bits"
	"math/rand"
	rand2 "math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"text/template"
	"time"
	"unicode"
	"unicode/utf8"
)

// realFunctions returns the functions that the contracts are tried on, by name.
func realFunctions() map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for _, f := range plainFunctions {
		name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
		all[strings.NewReplacer("(*", "", ")", "").Replace(name)] = reflect.ValueOf(f)
	}
	for name, f := range instances {
		all[name] = reflect.ValueOf(f)
	}
	for name, order := range map[string]any{"bigEndian": binary.BigEndian, "littleEndian": binary.LittleEndian} {
		for method := range reflect.TypeOf(order).Methods() {
			all["encoding/binary."+name+"."+method.Name] = method.Func
		}
	}
	return all
}

var instances = map[string]any{
	"cmp.Compare":             cmp.Compare[float64],
	"cmp.Less":                cmp.Less[float64],
	"errors.AsType":           errors.AsType[*spy],
	"slices.BinarySearch":     slices.BinarySearch[[]int],
	"slices.BinarySearchFunc": slices.BinarySearchFunc[[]int, int, int],
	"slices.Clip":             slices.Clip[[]*int],
	"slices.Clone":            slices.Clone[[]*int],
	"slices.Compact":          slices.Compact[[]int],
	"slices.Compare":          slices.Compare[[]int],
	"slices.Contains":         slices.Contains[[]*int],
	"slices.ContainsFunc":     slices.ContainsFunc[[]int],
	"slices.Delete":           slices.Delete[[]int],
	"slices.DeleteFunc":       slices.DeleteFunc[[]int],
	"slices.Equal":            slices.Equal[[]*int],
	"slices.EqualFunc":        slices.EqualFunc[[]int, []int],
	"slices.Grow":             slices.Grow[[]int],
	"slices.Index":            slices.Index[[]*int],
	"slices.IndexFunc":        slices.IndexFunc[[]int],
	"slices.Insert":           slices.Insert[[]int],
	"slices.IsSorted":         slices.IsSorted[[]int],
	"slices.Max":              slices.Max[[]int],
	"slices.Min":              slices.Min[[]int],
	"slices.Reverse":          slices.Reverse[[]*int],
	"slices.Sort":             slices.Sort[[]int],
	"sync.OnceValue":          sync.OnceValue[int],
	"sync.OnceValues":         sync.OnceValues[int, int],

	"sync/atomic.Pointer.CompareAndSwap": (*atomic.Pointer[int]).CompareAndSwap,
	"sync/atomic.Pointer.Load":           (*atomic.Pointer[int]).Load,
	"sync/atomic.Pointer.Store":          (*atomic.Pointer[int]).Store,
	"sync/atomic.Pointer.Swap":           (*atomic.Pointer[int]).Swap,
}

var plainFunctions = []any{
	bufio.NewReadWriter, bufio.NewReader, bufio.NewReaderSize, bufio.NewScanner, bufio.NewWriter, bufio.NewWriterSize, (*bufio.Reader).Peek,
	(*bufio.Reader).ReadBytes, (*bufio.Reader).ReadString, (*bufio.Scanner).Text,
	(*bytes.Buffer).Bytes, (*bytes.Buffer).Cap, (*bytes.Buffer).Grow, (*bytes.Buffer).Len, (*bytes.Buffer).Read, (*bytes.Buffer).ReadByte,
	(*bytes.Buffer).Reset, (*bytes.Buffer).String, (*bytes.Buffer).Truncate, (*bytes.Buffer).Write, (*bytes.Buffer).WriteByte,
	(*bytes.Buffer).WriteRune, (*bytes.Buffer).WriteString, bytes.Clone, bytes.Compare, bytes.Contains, bytes.ContainsAny,
	bytes.ContainsRune, bytes.Count, bytes.Cut, bytes.CutPrefix, bytes.CutSuffix, bytes.Equal, bytes.EqualFold, bytes.Fields,
	bytes.HasPrefix, bytes.HasSuffix, bytes.Index, bytes.IndexAny, bytes.IndexByte, bytes.IndexFunc, bytes.IndexRune, bytes.Join,
	bytes.LastIndex, bytes.LastIndexAny, bytes.LastIndexByte, bytes.LastIndexFunc, bytes.NewBuffer, bytes.NewBufferString, bytes.NewReader,
	(*bytes.Reader).Len, (*bytes.Reader).Read, bytes.Repeat, bytes.Replace, bytes.ReplaceAll, bytes.Split, bytes.SplitN, bytes.ToLower,
	bytes.ToUpper, bytes.Trim, bytes.TrimLeft, bytes.TrimPrefix, bytes.TrimRight, bytes.TrimSpace, bytes.TrimSuffix,
	context.Background, context.TODO, context.WithCancel, context.WithCancelCause, context.WithDeadline, context.WithTimeout,
	context.WithValue, context.WithoutCancel,
	aes.NewCipher,
	hmac.Equal,
	md5.New, md5.Sum,
	sha1.New, sha1.Sum,
	sha256.New, sha256.Sum256,
	sha512.New, sha512.Sum512,
	subtle.ConstantTimeCompare,
	x509.NewCertPool,
	(*sql.DB).Begin, (*sql.DB).BeginTx, (*sql.DB).Conn, (*sql.DB).Exec, (*sql.DB).ExecContext, (*sql.DB).Prepare, (*sql.DB).PrepareContext,
	(*sql.DB).Query, (*sql.DB).QueryContext, (*sql.DB).QueryRow, (*sql.DB).QueryRowContext, sql.Open, (*sql.Stmt).Exec,
	(*sql.Stmt).ExecContext, (*sql.Stmt).Query, (*sql.Stmt).QueryContext, (*sql.Stmt).QueryRow, (*sql.Stmt).QueryRowContext, (*sql.Tx).Exec,
	(*sql.Tx).ExecContext, (*sql.Tx).Prepare, (*sql.Tx).PrepareContext, (*sql.Tx).Query, (*sql.Tx).QueryContext, (*sql.Tx).QueryRow,
	(*sql.Tx).QueryRowContext,
	(*base64.Encoding).DecodeString, (*base64.Encoding).EncodeToString,
	binary.PutUvarint, binary.PutVarint, binary.Uvarint, binary.Varint,
	csv.NewReader, csv.NewWriter,
	gob.NewDecoder, gob.NewEncoder,
	hex.DecodeString, hex.EncodeToString,
	(*json.Decoder).Decode, (*json.Encoder).Encode, json.Marshal, json.MarshalIndent, json.NewDecoder, json.NewEncoder, json.Unmarshal,
	json.Valid,
	xml.NewDecoder, xml.NewEncoder,
	errors.As, errors.Join, errors.New, errors.Unwrap,
	flag.Bool, flag.Duration, (*flag.FlagSet).Bool, (*flag.FlagSet).Duration, (*flag.FlagSet).Float64, (*flag.FlagSet).Int,
	(*flag.FlagSet).Int64, (*flag.FlagSet).NArg, (*flag.FlagSet).String, (*flag.FlagSet).Uint, (*flag.FlagSet).Uint64, flag.Float64,
	flag.Int, flag.Int64, flag.NArg, flag.NewFlagSet, flag.String, flag.Uint, flag.Uint64,
	fmt.Append, fmt.Appendf, fmt.Appendln, fmt.Errorf, fmt.Fprint, fmt.Fprintf, fmt.Fprintln, fmt.Print, fmt.Printf, fmt.Println,
	fmt.Sprint, fmt.Sprintf, fmt.Sprintln, fmt.Sscan, fmt.Sscanf, fmt.Sscanln,
	html.EscapeString,
	htmltemplate.Must, htmltemplate.New, (*htmltemplate.Template).Parse,
	io.LimitReader, io.MultiReader, io.MultiWriter, io.NewSectionReader, io.NopCloser, io.Pipe, io.ReadAll, io.ReadFull, io.TeeReader,
	io.WriteString,
	log.Default, (*log.Logger).Panic, (*log.Logger).Panicf, (*log.Logger).Panicln, (*log.Logger).Print, (*log.Logger).Printf,
	(*log.Logger).Println, log.New, log.Panic, log.Panicf, log.Panicln, log.Print, log.Printf, log.Println,
	slog.Any, slog.Bool, slog.Duration, slog.Float64, slog.Int, slog.Int64, slog.New, slog.NewJSONHandler, slog.NewTextHandler, slog.String,
	slog.Time, slog.Uint64,
	math.Abs, math.Ceil, math.Copysign, math.Cos, math.Exp, math.Float32bits, math.Float32frombits, math.Float64bits, math.Float64frombits,
	math.Floor, math.Inf, math.IsInf, math.IsNaN, math.Log, math.Log10, math.Log2, math.Max, math.Min, math.Mod, math.NaN, math.Pow,
	math.Round, math.Signbit, math.Sin, math.Sqrt, math.Trunc,
	(*big.Int).Cmp, (*big.Int).SetString, (*big.Int).Sign, big.NewInt,
	bits.Add, bits.Add32, bits.Add64, bits.LeadingZeros, bits.LeadingZeros16, bits.LeadingZeros32, bits.LeadingZeros64, bits.LeadingZeros8,
	bits.Len, bits.Len16, bits.Len32, bits.Len64, bits.Len8, bits.Mul, bits.Mul32, bits.Mul64, bits.OnesCount, bits.OnesCount16,
	bits.OnesCount32, bits.OnesCount64, bits.OnesCount8, bits.ReverseBytes, bits.ReverseBytes32, bits.ReverseBytes64, bits.RotateLeft,
	bits.RotateLeft32, bits.RotateLeft64, bits.Sub, bits.Sub32, bits.Sub64, bits.TrailingZeros, bits.TrailingZeros16, bits.TrailingZeros32,
	bits.TrailingZeros64, bits.TrailingZeros8,
	rand.Int, rand.Int31, rand.Int31n, rand.Int63, rand.Int63n, rand.Intn, rand.New, rand.Perm,
	rand2.Int, rand2.Int32, rand2.Int32N, rand2.Int64, rand2.Int64N, rand2.IntN, rand2.New, rand2.Perm, (*rand2.Rand).Int32N,
	(*rand2.Rand).Int64N, (*rand2.Rand).IntN,
	net.IP.Equal, net.IP.IsLoopback, net.IP.String, net.IP.To16, net.IP.To4, net.JoinHostPort, net.ParseCIDR, net.ParseIP,
	net.SplitHostPort,
	http.CanonicalHeaderKey, (*http.Client).Do, (*http.Client).Get, (*http.Client).Head, (*http.Client).Post, (*http.Client).PostForm,
	http.Header.Add, http.Header.Del, http.Header.Get, http.Header.Set, http.NewRequest, http.NewRequestWithContext,
	http.NewResponseController, http.NewServeMux, (*http.Request).Clone, (*http.Request).Context, (*http.Request).Cookie,
	(*http.Request).PathValue, (*http.Request).Referer, (*http.Request).UserAgent, (*http.Request).WithContext, http.StatusText,
	netip.Addr.As16, netip.Addr.As4, netip.Addr.AsSlice, netip.Addr.BitLen, netip.Addr.Compare, netip.Addr.Is4, netip.Addr.Is4In6,
	netip.Addr.Is6, netip.Addr.IsLinkLocalUnicast, netip.Addr.IsLoopback, netip.Addr.IsValid, netip.Addr.String, netip.Addr.Unmap,
	netip.Addr.Zone, netip.AddrFrom16, netip.AddrFrom4, netip.AddrFromSlice, netip.AddrPort.Addr, netip.AddrPort.IsValid,
	netip.AddrPort.Port, netip.AddrPort.String, netip.AddrPortFrom, netip.MustParseAddr, netip.MustParsePrefix, netip.ParseAddr,
	netip.ParseAddrPort, netip.ParsePrefix, netip.Prefix.Addr, netip.Prefix.Bits, netip.Prefix.Contains, netip.Prefix.IsSingleIP,
	netip.Prefix.IsValid, netip.Prefix.Masked, netip.Prefix.String, netip.PrefixFrom,
	url.Parse, url.ParseQuery, url.ParseRequestURI, url.PathEscape, url.PathUnescape, url.QueryEscape, url.QueryUnescape,
	(*url.URL).EscapedPath, (*url.URL).Hostname, (*url.URL).IsAbs, (*url.URL).JoinPath, (*url.URL).Port, (*url.URL).Query,
	(*url.URL).ResolveReference, (*url.URL).String, url.Values.Add, url.Values.Del, url.Values.Encode, url.Values.Get, url.Values.Has,
	url.Values.Set,
	os.Chmod, os.Create, os.CreateTemp, os.Environ, (*os.File).Close, (*os.File).Name, (*os.File).Read, (*os.File).Seek, (*os.File).Stat,
	(*os.File).Sync, (*os.File).Write, (*os.File).WriteString, os.Getenv, os.Getpid, os.Getwd, os.IsExist, os.IsNotExist,
	os.IsPathSeparator, os.IsPermission, os.LookupEnv, os.Lstat, os.Mkdir, os.MkdirAll, os.MkdirTemp, os.NewSyscallError, os.Open,
	os.OpenFile, os.OpenRoot, os.ReadDir, os.ReadFile, os.Readlink, os.Remove, os.RemoveAll, os.Rename, os.Stat, os.WriteFile,
	exec.Command, exec.CommandContext,
	path.Base, path.Clean, path.Dir, path.Ext, path.IsAbs, path.Join, path.Match, path.Split,
	filepath.Base, filepath.Clean, filepath.Dir, filepath.Ext, filepath.FromSlash, filepath.IsAbs, filepath.IsLocal, filepath.Join,
	filepath.Match, filepath.Rel, filepath.Split, filepath.ToSlash,
	reflect.DeepEqual, reflect.TypeOf,
	regexp.Compile, regexp.MustCompile, regexp.QuoteMeta, (*regexp.Regexp).FindAllString, (*regexp.Regexp).FindAllStringSubmatch,
	(*regexp.Regexp).FindIndex, (*regexp.Regexp).FindString, (*regexp.Regexp).FindStringIndex, (*regexp.Regexp).FindStringSubmatch,
	(*regexp.Regexp).FindSubmatch, (*regexp.Regexp).Match, (*regexp.Regexp).MatchString, (*regexp.Regexp).ReplaceAllString,
	(*regexp.Regexp).String,
	runtime.KeepAlive, runtime.NumCPU, runtime.NumGoroutine,
	sort.Float64s, sort.Ints, sort.Search, sort.SearchInts, sort.SearchStrings, sort.Slice, sort.SliceStable, sort.Sort, sort.Stable,
	sort.Strings,
	strconv.AppendBool, strconv.AppendFloat, strconv.AppendInt, strconv.AppendQuote, strconv.AppendUint, strconv.Atoi, strconv.FormatBool,
	strconv.FormatFloat, strconv.FormatInt, strconv.FormatUint, strconv.Itoa, strconv.ParseBool, strconv.ParseFloat, strconv.ParseInt,
	strconv.ParseUint, strconv.Quote, strconv.QuoteRune, strconv.QuoteToASCII, strconv.Unquote,
	(*strings.Builder).Cap, (*strings.Builder).Grow, (*strings.Builder).Len, (*strings.Builder).Reset, (*strings.Builder).String,
	(*strings.Builder).Write, (*strings.Builder).WriteByte, (*strings.Builder).WriteRune, (*strings.Builder).WriteString, strings.Clone,
	strings.Compare, strings.Contains, strings.ContainsAny, strings.ContainsFunc, strings.ContainsRune, strings.Count, strings.Cut,
	strings.CutPrefix, strings.CutSuffix, strings.EqualFold, strings.Fields, strings.FieldsFunc, strings.FieldsSeq, strings.HasPrefix,
	strings.HasSuffix, strings.Index, strings.IndexAny, strings.IndexByte, strings.IndexFunc, strings.IndexRune, strings.Join,
	strings.LastIndex, strings.LastIndexAny, strings.LastIndexByte, strings.LastIndexFunc, strings.Lines, strings.Map, strings.NewReader,
	strings.NewReplacer, strings.Repeat, strings.Replace, strings.ReplaceAll, strings.Split, strings.SplitAfter, strings.SplitAfterN,
	strings.SplitN, strings.SplitSeq, strings.ToLower, strings.ToUpper, strings.ToValidUTF8, strings.Trim, strings.TrimFunc,
	strings.TrimLeft, strings.TrimLeftFunc, strings.TrimPrefix, strings.TrimRight, strings.TrimRightFunc, strings.TrimSpace,
	strings.TrimSuffix,
	(*sync.Map).Load, (*sync.Map).LoadAndDelete, (*sync.Mutex).Lock, (*sync.Mutex).TryLock, (*sync.Mutex).Unlock, sync.NewCond,
	(*sync.Once).Do, sync.OnceFunc, (*sync.RWMutex).Lock, (*sync.RWMutex).RLock, (*sync.RWMutex).RUnlock, (*sync.RWMutex).TryLock,
	(*sync.RWMutex).TryRLock, (*sync.RWMutex).Unlock, (*sync.WaitGroup).Add, (*sync.WaitGroup).Done, (*sync.WaitGroup).Wait,
	atomic.AddInt32, atomic.AddInt64, atomic.AddUint32, atomic.AddUint64, (*atomic.Bool).CompareAndSwap, (*atomic.Bool).Load,
	(*atomic.Bool).Store, (*atomic.Bool).Swap, atomic.CompareAndSwapInt32, atomic.CompareAndSwapInt64, atomic.CompareAndSwapUint32,
	atomic.CompareAndSwapUint64, (*atomic.Int32).Add, (*atomic.Int32).CompareAndSwap, (*atomic.Int32).Load, (*atomic.Int32).Store,
	(*atomic.Int32).Swap, (*atomic.Int64).Add, (*atomic.Int64).CompareAndSwap, (*atomic.Int64).Load, (*atomic.Int64).Store,
	(*atomic.Int64).Swap, atomic.LoadInt32, atomic.LoadInt64, atomic.LoadUint32, atomic.LoadUint64, atomic.StoreInt32, atomic.StoreInt64,
	atomic.StoreUint32, atomic.StoreUint64, atomic.SwapInt32, atomic.SwapInt64, atomic.SwapUint32, atomic.SwapUint64, (*atomic.Uint32).Add,
	(*atomic.Uint32).CompareAndSwap, (*atomic.Uint32).Load, (*atomic.Uint32).Store, (*atomic.Uint32).Swap, (*atomic.Uint64).Add,
	(*atomic.Uint64).CompareAndSwap, (*atomic.Uint64).Load, (*atomic.Uint64).Store, (*atomic.Uint64).Swap, (*atomic.Uintptr).Add,
	(*atomic.Uintptr).CompareAndSwap, (*atomic.Uintptr).Load, (*atomic.Uintptr).Store, (*atomic.Uintptr).Swap,
	(*atomic.Value).CompareAndSwap, (*atomic.Value).Load, (*atomic.Value).Store, (*atomic.Value).Swap, (*sync.Cond).Broadcast, (*sync.Cond).Signal,
	tabwriter.NewWriter,
	template.Must, template.New, (*template.Template).Parse,
	time.After, time.AfterFunc, time.Duration.Hours, time.Duration.Milliseconds, time.Duration.Minutes, time.Duration.Nanoseconds,
	time.Duration.Round, time.Duration.Seconds, time.Duration.String, time.Duration.Truncate, time.FixedZone, time.NewTicker, time.NewTimer,
	time.Now, time.Parse, time.ParseDuration, time.Since, time.Sleep, time.Time.Add, time.Time.AddDate, time.Time.After, time.Time.Before,
	time.Time.Compare, time.Time.Day, time.Time.Equal, time.Time.Format, time.Time.Hour, time.Time.In, time.Time.IsZero, time.Time.Local,
	time.Time.Minute, time.Time.Month, time.Time.Round, time.Time.Second, time.Time.String, time.Time.Sub, time.Time.Truncate,
	time.Time.UTC, time.Time.Unix, time.Time.UnixMilli, time.Time.UnixNano, time.Time.Weekday, time.Time.Year, time.Time.YearDay, time.Unix,
	time.UnixMilli, time.Until,
	unicode.IsControl, unicode.IsDigit, unicode.IsLetter, unicode.IsLower, unicode.IsNumber, unicode.IsPrint, unicode.IsPunct,
	unicode.IsSpace, unicode.IsUpper, unicode.SimpleFold, unicode.ToLower, unicode.ToUpper,
	utf8.AppendRune, utf8.DecodeLastRune, utf8.DecodeLastRuneInString, utf8.DecodeRune, utf8.DecodeRuneInString, utf8.EncodeRune,
	utf8.FullRune, utf8.RuneCount, utf8.RuneCountInString, utf8.RuneLen, utf8.RuneStart, utf8.Valid, utf8.ValidRune, utf8.ValidString,
}
