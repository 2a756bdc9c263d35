package selector

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/steady/steady/internal/qualified"
)

// Names and values are stored in clusters. Nothing in this file may ever change what it returns.
const (
	hashMark   = "--" // no unhashed result holds it, so none can equal a hashed one
	hashLength = 12
	minLimit   = 16
)

// Name joins parts with "-" into an object name of at most limit bytes. A limit below 16 counts as 16.
//
// The result holds only lower-case letters, digits and hyphens, begins with a letter and does not end with a hyphen,
// so with a limit of 63 or less it suits a Service. A joined name of that form is returned as it is, unless it is too
// long or ambiguous: it holds "--", a part is empty, or a part other than the first holds a hyphen. Otherwise the
// result is a readable stem, "--" and a 60-bit hash of the parts.
//
// For one number of parts, different parts give different names. The result is the same in every release.
//
// To make the stem from the joined name:
//
//  1. Lower-case its ASCII letters, and replace each run of bytes outside a-z and 0-9 with one hyphen.
//  2. Trim hyphens from both ends. Put "x" in front unless it now begins with a letter.
//  3. Cut it to limit-14 bytes, and trim a final hyphen.
//
// The hash is the first 12 characters of the lower-cased RFC 4648 base32 of a SHA-256. That is taken over each part in
// turn: its length in bytes as a big-endian 64-bit integer, and then its bytes.
func Name(limit int, parts ...string) string {
	limit = max(limit, minLimit)
	joined := strings.Join(parts, "-")
	stem := clean(joined, func(b byte) (byte, bool) {
		if qualified.ClassOf[b] == qualified.Upper {
			b += 'a' - 'A'
		}
		return b, qualified.ClassOf[b]&qualified.Alphanumeric != 0
	})
	if stem == "" || qualified.ClassOf[stem[0]] != qualified.Lower {
		stem = "x" + stem
	}
	// An empty part leaves a doubled or outer hyphen, which cleaning has removed.
	if stem == joined && len(joined) <= limit && !slices.ContainsFunc(parts[1:], hasHyphen) {
		return joined
	}
	return hashed(stem, limit, parts...)
}

// Value returns s if it is a valid label value without "--", and otherwise a valid one made of a readable stem, "--"
// and a 60-bit hash of s. Different strings give different values. The result is the same in every release.
//
// The hash is that of [Name], with s as the only part. To make the stem, replace each run of bytes outside A-Z, a-z,
// 0-9, "_" and "." with one hyphen, and trim "-", "_" and "." from both ends. Use "x" if nothing is left. Cut it to 49
// bytes, and trim it again.
func Value(s string) string {
	if qualified.WordOf(s).CheckValue() == nil && !strings.Contains(s, hashMark) {
		return s
	}
	stem := clean(s, func(b byte) (byte, bool) {
		return b, b != '-' && qualified.ClassOf[b]&(qualified.Alphanumeric|qualified.Inner) != 0
	})
	if stem == "" {
		stem = "x"
	}
	return hashed(stem, qualified.MaxName, s)
}

func hasHyphen(s string) bool { return strings.Contains(s, "-") }

// clean maps the bytes of s, puts one hyphen for each run of refused ones, and trims both ends to a letter or digit.
func clean(s string, mapping func(byte) (mapped byte, ok bool)) string {
	out := make([]byte, 0, len(s))
	for _, b := range []byte(s) {
		if mapped, ok := mapping(b); ok {
			out = append(out, mapped)
		} else if len(out) > 0 && out[len(out)-1] != '-' {
			out = append(out, '-')
		}
	}
	return trimEnds(string(out))
}

func trimEnds(s string) string { return strings.Trim(s, "-_.") }

func hashed(stem string, limit int, parts ...string) string {
	var message []byte
	for _, part := range parts {
		message = binary.BigEndian.AppendUint64(message, uint64(len(part)))
		message = append(message, part...)
	}
	sum := sha256.Sum256(message)
	hash := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:hashLength])
	stem = stem[:min(len(stem), limit-len(hashMark)-hashLength)]
	return trimEnds(stem) + hashMark + hash
}
