package view

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/steady/steady/internal/duration"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// reading returns the type that a scalar is parsed as, or Unknown if it is taken as it is.
func (n *Node) reading() schema.Kind {
	if n.rules != nil && n.rules.Effect().Scalar != schema.Unknown {
		return n.rules.Effect().Scalar
	}
	if n.Type == nil {
		return schema.Unknown
	}
	switch n.Type.Kind {
	case schema.Quantity, schema.Millis, schema.Duration, schema.WordyDuration, schema.Time, schema.Bytes:
		return n.Type.Kind
	default:
		return schema.Unknown
	}
}

// appendRespelled appends the one spelling of a scalar that is parsed, without
// quotes. It reports false for any other, and for one that does not parse.
func (n *Node) appendRespelled(dst []byte) ([]byte, bool) {
	reading := n.reading()
	if reading == schema.Quantity || reading == schema.Millis {
		unit := int64(quantity.Nano)
		if reading == schema.Millis {
			unit = quantity.Milli
		}
		q, ok := quantity.Of(n.Value, unit)
		return quantity.Append(dst, q), ok
	}
	if n.Kind() != value.String {
		return dst, false
	}
	switch reading {
	case schema.Duration:
		d, err := time.ParseDuration(n.Value.Text())
		return append(dst, d.String()...), err == nil
	case schema.WordyDuration:
		d, ok := duration.Parse(n.Value.Text())
		return append(dst, d.String()...), ok
	case schema.Time:
		text := n.Value.Text()
		utc := value.InUTC(text)
		return append(dst, utc...), utc != text
	case schema.Bytes:
		data, ok := n.decodeBytes()
		return base64.StdEncoding.AppendEncode(dst, data), ok
	default:
		return dst, false
	}
}

func (n *Node) decodeBytes() ([]byte, bool) {
	data, err := base64.StdEncoding.DecodeString(n.Value.Text())
	return data, err == nil
}

func (v *View) encodeScalar(n *Node) {
	if n.reading() != schema.Unknown {
		if buf, ok := n.appendRespelled(append(v.buf, '"')); ok {
			v.buf = buf
			v.buf = append(v.buf, '"')
			return
		}
	}
	switch kind := n.Kind(); {
	case kind == value.String:
		v.encodeString(n.Value.Text())
	case kind == value.Bool:
		v.buf = strconv.AppendBool(v.buf, n.Value.Bool())
	case n.is(verbatim):
		v.buf = append(v.buf, n.Value.Spelling()...)
	default:
		v.buf = n.Value.AppendNumber(v.buf)
	}
}

func (v *View) encodeString(s string) {
	if v.blind && strings.Contains(s, "\n") {
		s = strings.Join(slices.Sorted(strings.SplitSeq(s, "\n")), "\n")
	}
	v.buf = appendString(v.buf, s)
}

// unescaped marks the ASCII characters that stand for themselves in a JSON string.
var unescaped = func() (marks [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		marks[c] = c != '"' && c != '\\'
	}
	return marks
}()

// plainPrefix returns how many bytes at the start of s need no escape, which is mostly all.
func plainPrefix(s string) (n int) {
	for n < len(s) && unescaped[s[n]] {
		n++
	}
	return n
}

// appendString appends a JSON string with the fewest escapes. A byte that is not
// UTF-8 becomes half a surrogate pair, \udc80 to \udcff, which no text contains.
func appendString(dst []byte, s string) []byte {
	if plainPrefix(s) == len(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	return appendEscaped(dst, s)
}

func appendEscaped(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if unescaped[c] {
			continue
		}
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
				i += size - 1
				continue
			}
		}
		dst, start = append(dst, s[start:i]...), i+1
		switch short := strings.IndexByte("\"\\\n\r\t", c); {
		case short >= 0:
			dst = append(dst, '\\', `"\nrt`[short])
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xF])
		default:
			dst = append(dst, '\\', 'u', 'd', 'c', hex[c>>4], hex[c&0xF])
		}
	}
	return append(append(dst, s[start:]...), '"')
}
