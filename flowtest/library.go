package flowtest

import (
	"fmt"
	"html"
	"math"
	"math/bits"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainFunctions are those of the standard library that only compute numbers and
// strings from others, and that analyses most often model.
var plainFunctions = []any{
	strings.Compare, strings.Contains, strings.ContainsAny, strings.ContainsRune, strings.Count, strings.Cut, strings.CutPrefix,
	strings.CutSuffix, strings.EqualFold, strings.HasPrefix, strings.HasSuffix, strings.Index, strings.IndexAny, strings.IndexByte,
	strings.IndexRune, strings.LastIndex, strings.LastIndexAny, strings.LastIndexByte, strings.Clone, strings.Repeat, strings.Replace,
	strings.ReplaceAll, strings.ToLower, strings.ToTitle, strings.ToUpper, strings.ToValidUTF8, strings.Trim, strings.TrimLeft,
	strings.TrimPrefix, strings.TrimRight, strings.TrimSpace, strings.TrimSuffix,

	strconv.Atoi, strconv.FormatBool, strconv.FormatInt, strconv.FormatUint, strconv.Itoa, strconv.ParseBool, strconv.ParseFloat,
	strconv.ParseInt, strconv.ParseUint, strconv.Quote, strconv.QuoteRune, strconv.Unquote,

	fmt.Sprint, fmt.Sprintf, fmt.Sprintln,
	path.Base, path.Clean, path.Dir, path.Ext, path.IsAbs, path.Join, path.Split,
	filepath.Base, filepath.Clean, filepath.Dir, filepath.Ext, filepath.IsAbs, filepath.IsLocal, filepath.Join, filepath.Split,
	html.EscapeString, html.UnescapeString, url.PathEscape, url.PathUnescape, url.QueryEscape, url.QueryUnescape,

	unicode.IsDigit, unicode.IsLetter, unicode.IsLower, unicode.IsSpace, unicode.IsUpper, unicode.ToLower, unicode.ToUpper,
	utf8.DecodeLastRuneInString, utf8.DecodeRuneInString, utf8.RuneCountInString, utf8.RuneLen, utf8.ValidRune, utf8.ValidString,

	math.Abs, math.Ceil, math.Exp, math.Floor, math.Log, math.Max, math.Min, math.Mod, math.Pow, math.Round, math.Signbit, math.Sqrt, math.Trunc,
	bits.LeadingZeros, bits.LeadingZeros32, bits.LeadingZeros64, bits.Len, bits.Len8, bits.Len32, bits.Len64, bits.OnesCount,
	bits.OnesCount32, bits.OnesCount64, bits.Reverse64, bits.ReverseBytes32, bits.RotateLeft32, bits.RotateLeft64,
	bits.TrailingZeros, bits.TrailingZeros32, bits.TrailingZeros64,
}
