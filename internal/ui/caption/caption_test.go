package caption_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/ir"
)

func TestShorten(t *testing.T) {
	for _, test := range []struct {
		kind       ir.Kind
		text, want string
	}{
		{ir.KindInt64, "[-9223372036854775808, 29]", "[min, 29]"},
		{ir.KindInt64, "[-9223372036854775807, 9223372036854775806]", "[min+1, max-1]"},
		{ir.KindInt64, "[-2147483648, 4611686018427387903]", "[-2147483648, 4611686018427387903]"},
		{ir.KindUint64, "[0, 9223372036854775807]", "[0, 9223372036854775807]"},
		{ir.KindUint64, "[1, 18446744073709551615]", "[1, max]"},
		{ir.KindInt32, "[-2147483648, 2147483389]", "[min, max-258]"},
		{ir.KindUint8, "[0, 254]", "[0, 254]"},
		{ir.KindUint8, "[1, 255]", "[1, max]"},
		{ir.KindInt8, "[-128, -127]", "[min, -127]"},
		{ir.KindUint8, "255", "255"},
		{ir.KindInt64, "[]", "[]"},
		{ir.KindInt64, "[a, b, c]", "[a, b, c]"},
		{ir.KindString, "[1, 9223372036854775807]", "[1, 9223372036854775807]"},
		{ir.KindUint64, "0b" + strings.Repeat("?", 62) + "00", "0b" + strings.Repeat("?", 62) + "00"},
		{ir.KindString, `"` + strings.Repeat("é", 50) + `"`, `"` + strings.Repeat("é", 23) + "…" + strings.Repeat("é", 11) + `"`},
	} {
		assert.Equal(t, test.want, caption.Shorten(test.text, test.kind))
	}
}
