package taint

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/sparseflow/sparseflow/label"
)

// This file reads the tags of go-playground's validator, which gin runs too.

// validations has those that restrict text.
var validations = map[string]string{
	"alpha": `[a-zA-Z]*`, "alphanum": `[a-zA-Z0-9]*`, "alphaunicode": `\pL*`, "alphanumunicode": `[\pL\pN]*`,
	"number": `[0-9]*`, "numeric": `[-+]?[0-9.]*`, "boolean": `[01a-zA-Z]*`, "hexadecimal": `[0-9a-fA-FxX]*`,
	"uuid": `[0-9a-fA-F-]*`, "uuid4": `[0-9a-fA-F-]*`, "ulid": `[0-9a-zA-Z]*`, "md5": `[0-9a-f]*`, "sha256": `[0-9a-f]*`,
	"ip": `[0-9a-fA-F.:]*`, "ipv4": `[0-9.]*`, "ipv6": `[0-9a-fA-F.:]*`, "hostname": `([a-zA-Z][a-zA-Z0-9.-]*)?`, "fqdn": `([a-zA-Z0-9][a-zA-Z0-9.-]*)?`,
}

// permissive matches those that leave room for harm. Any other is the program's own or
// a strict format, so nothing shows that harmful text gets past it.
var permissive = regexp.MustCompile(`^(|-|required\w*|omit\w+|excluded_\w+|isdefault|notblank|trim\w*|unique|dive|default|optional|nonzero|` +
	`len|min|max|(eq|ne|[gl]te?)(_ignore_case|(cs)?field)?|field\w+|(print)?ascii|(lower|upper)case|multibyte|(starts|ends)(not)?with|` +
	`contains\w*|excludes\w*|email|\w*ur[il]\w*|(file|dir)(path)?|image|json|html\w*|base64\w*|jwt|host\w+|ip\w+|\w+_addr|oneof\w*|[A-Z].*)$`)

// validationOf returns the rule for a load of a string with some tags, or the zero one.
func validationOf(tag reflect.StructTag) label.Rule {
	excluded := ""
	for item := range strings.SplitSeq(tag.Get("validate")+","+tag.Get("binding"), ",") {
		name, argument, _ := strings.Cut(item, "=")
		argument = strings.NewReplacer("0x2C", ",", "0x7C", "|").Replace(argument)
		expr := validations[item]
		switch {
		case expr != "", strings.Contains(item, "|"):
		case name == "oneof":
			expr = strings.ReplaceAll(regexp.QuoteMeta(argument), " ", "|")
		case name == "excludesall", strings.HasPrefix(name, "excludes") && len(argument) == 1:
			excluded += strings.ReplaceAll(regexp.QuoteMeta(argument), "-", `\-`)
		case !permissive.MatchString(name):
			expr = "a"
		}
		if expr != "" {
			return label.Rule{Name: matched, Text: "^(?:" + expr + ")$"}
		}
	}
	if excluded != "" {
		return label.Rule{Name: matched, Text: "^[^" + excluded + "]*$"}
	}
	return label.Rule{}
}
