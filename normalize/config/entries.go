package config

import (
	"errors"

	"github.com/steady/steady/internal/hashed"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config/internal/flat"
)

// INI returns the canonical text of an INI file or a systemd unit.
//
// It drops comment lines, CRLF and spaces around =, and sorts sections and the keys in each. A comment at the end of a
// line is part of the value. These keep their order:
//
//   - sections or keys of one name, in any letter case, and keys that refer to each other
//   - continued and further-indented lines, patterns, includes, and lines without = or :
//   - systemd's keys that share a list, such as ListenStream and ListenDatagram, its old and new names for one key or
//     section, and DefaultInstance against an Also with a specifier
//
// It knows systemd as of version 252, and no other program. Do not use it for one that reads two sections or keys of
// different names as one, as MySQL does, or that ranks sections by position, as pacman does.
//
// A text stays as it is if readers disagree on its indentation: a line starts with other white space than spaces and
// tabs, or an indented entry goes on in a line that is indented no further. It keeps its whole order if a line shows
// that it is in another language:
//
//	[[servers]]                 a header goes on after its bracket
//	hosts = [                   a value opens a bracket that another entry closes
//	web1 ansible_port=22        a word, and then a variable with an underscore
//	web.test port=22            a dotted name, and then any variable
//	local all bob peer map=a    outside a section, several words before a : or an = that touches them
//	root:x:0:0                  outside a section, a colon inside an address or a record
//	deny from ::1               in a section, several words before a colon that no space or = follows
//
// A language that shows none of these is sorted as INI: "web1 port=22" looks like Samba's "read only=yes".
func INI(text string) (any, error) { return canonical("ini", flat.INI, text) }

// Properties returns the canonical text of a Java properties file.
//
// It sorts keys, joins continued lines, and gives separators and escapes one spelling. Repeated keys keep their
// order, and nothing moves past an include or Spring's #---. Trailing spaces count. A character beyond ASCII differs
// from its \u escape, since Java reads a stream as ISO 8859-1.
func Properties(text string) (any, error) { return canonical("properties", flat.Properties, text) }

// Env returns the canonical text of a .env file.
//
// It drops comment lines and blank lines, and sorts entries by name. Each stays as it is written, with its quotes and
// carriage return. Repeated names keep their order, and nothing moves past an entry that refers to a variable of the
// file or runs a command. All that follows an entry whose comment ends in a backslash stays as it is.
func Env(text string) (any, error) { return canonical("env", flat.Env, text) }

// PEM returns the canonical text of PEM blocks, in lines of one width and without the text between them.
//
// A bundle of nothing but root certificates is sorted, except among roots with one subject. Any other list may be a
// chain, and keeps its order. Headers count.
//
// A damaged block is an error, and so is text without any block, unless it is blank.
// [normalize.Hash] takes a text byte for byte if a comment in it holds -----BEGIN or -----END.
func PEM(text string) (any, error) { return canonical("pem", flat.PEM, text) }

// Certificates returns the canonical text of a PEM trust bundle, as a set: its certificates are sorted, and repeats
// and the text between them are dropped. By using it, the caller declares that the text is no chain to be served,
// whose leaf must come first.
//
// It refuses what [PEM] does, and any block but a CERTIFICATE, an X509 CERTIFICATE or a TRUSTED CERTIFICATE.
// The type counts, since Go reads only the first. [normalize.Hash] takes a text with one of the other two
// byte for byte.
func Certificates(text string) (any, error) {
	return canonical("certificates", flat.Certificates, text)
}

// PEM and Certificates read texts that the v1 hash takes byte for byte.
func init() {
	hashed.Restrict(PEM, flat.CheckHashedPEM)
	hashed.Restrict(Certificates, flat.CheckHashedCertificates)
}

// Set returns a format for items that are joined by separator, in any order: under Set(","), "a,b" equals "b,a".
//
// Repeats, empty items, spaces and line ends count, so for "a, b" the separator is ", ". Quotes and escapes are not
// read: every separator ends an item. A line end at the end belongs to the last item, so trim it first, or use [Lines].
// If separator is empty, every text is an error.
func Set(separator string) normalize.Format {
	if separator == "" {
		return failing(errors.New("config: Set needs a separator"))
	}
	return func(text string) (any, error) {
		return canonical("set", func(text string) (string, error) { return flat.Set(text, separator) }, text)
	}
}

// Lines returns the lines of a text in sorted order. By using it, the caller declares their order meaningless.
//
// Repeated lines, blank lines, spaces and carriage returns all count. The last line end is optional.
func Lines(text string) (any, error) { return canonical("lines", flat.Lines, text) }
