package config

import (
	"errors"
	"fmt"

	"github.com/steady/steady/internal/hashed"
	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config/internal/flat"
	"github.com/steady/steady/normalize/config/internal/haproxy"
	"github.com/steady/steady/normalize/config/internal/keepalived"
	"github.com/steady/steady/normalize/config/internal/nginx"
	"github.com/steady/steady/normalize/config/internal/source"
	"github.com/steady/steady/normalize/config/internal/tree"
)

// Nginx returns the canonical text of nginx configuration.
//
// It sorts the servers of an upstream that does not hash, locations and map keys that are not regular expressions,
// runs of allow or deny, distinct headers, known settings, and server blocks that compete for no request. Nothing
// moves past an include or an unknown directive. Lua blocks are kept byte for byte.
func Nginx(text string) (any, error) { return canonical("nginx", nginx.Canonical, text) }

// Keepalived returns the canonical text of keepalived configuration.
//
// It sorts unicast peers, tracked scripts and interfaces, secondary virtual addresses, real servers under rr and wrr,
// scripts, and independent instances. Settings keep their order, and nothing moves past an include, a definition or
// a conditional line.
func Keepalived(text string) (any, error) { return canonical("keepalived", keepalived.Canonical, text) }

// HAProxy returns the canonical text of HAProxy configuration.
//
// It sorts backends under one defaults section, ACLs before their use, and servers where the balancing algorithm is
// stated and ignores their order. Backup servers and rules keep their order, as does a whole file that uses .if, or
// the automatic numbers of proxies and servers.
func HAProxy(text string) (any, error) { return canonical("haproxy", haproxy.Canonical, text) }

// JSON returns the tree of a JSON text: map[string]any, []any, string, [encoding/json.Number], bool and nil.
//
// Numbers keep their spelling. Repeated keys and strings that are not Unicode are told by extra members whose names
// start with "!"; a real key that starts with "!" gets a second one. A text that is a lone string gives that string
// in quotes, as canonical text.
func JSON(text string) (any, error) { return read("json", tree.MaxBytes, tree.JSON, text) }

// YAML returns the tree of a YAML stream, in the form that [JSON] uses.
//
// Aliases are expanded; comments, styles and key order are dropped. Members whose names start with "!" keep what
// readers disagree on: unquoted scalars such as yes and 0644, tags, the place of a merge key, and documents after
// the first. A first line that tells a program what the text is, such as #cloud-config or #!/bin/sh, is no comment:
// it is the member "!header".
func YAML(text string) (any, error) { return read("yaml", tree.MaxBytes, tree.YAML, text) }

// TOML returns the tree of a TOML 1.0 or 1.1 text, in the form that [JSON] uses.
//
// Comments, the order of keys and tables, and the way in which a table, a string or a number is written are dropped.
// An integer differs from a float, and arrays keep their order. A date or a time is {"!time": "2026-01-02"}, and
// infinity {"!float": "+inf"}.
func TOML(text string) (any, error) { return read("toml", tree.MaxBytes, tree.TOML, text) }

// INI returns the canonical text of an INI file or a systemd unit.
//
// It sorts sections, and the keys in each. Those of one name keep their order, as do systemd's names for one thing,
// such as ListenStream and ListenDatagram. A comment at the end of a line is part of the value. A text with a line
// that is no INI, such as TOML's [[servers]], keeps its whole order.
func INI(text string) (any, error) { return canonical("ini", flat.INI, text) }

// Properties returns the canonical text of a Java properties file.
//
// It sorts keys, joins continued lines, and gives separators and escapes one spelling. Repeated keys keep their
// order, and nothing moves past an include. A character beyond ASCII differs from its \u escape, since Java reads a
// stream as ISO 8859-1.
func Properties(text string) (any, error) { return canonical("properties", flat.Properties, text) }

// Env returns the canonical text of a .env file.
//
// It sorts entries by name and leaves each as it is written, quotes included. Repeated names keep their order, and
// nothing moves past an entry that refers to a variable of the file.
func Env(text string) (any, error) { return canonical("env", flat.Env, text) }

// PEM returns the canonical text of PEM blocks, in lines of one width and without the text between them.
//
// A bundle of nothing but root certificates is sorted; any other list may be a chain, and keeps its order.
// A damaged block is an error, and so is text without any block, unless it is blank.
// A Hash takes a text byte for byte if a comment in it holds -----BEGIN or -----END.
func PEM(text string) (any, error) { return canonical("pem", flat.PEM, text) }

// Certificates returns the canonical text of a PEM trust bundle, as a set: its certificates are sorted, and repeats
// and the text between them are dropped. By using it, the caller declares that the text is no chain to be served,
// whose leaf must come first.
//
// It refuses what [PEM] does, and any block but a CERTIFICATE, an X509 CERTIFICATE or a TRUSTED CERTIFICATE.
// A Hash takes a text with one of the last two byte for byte.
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
// read: every separator ends an item. If separator is empty, every text is an error.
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

// failing stands in for a format that was made from bad arguments.
func failing(err error) normalize.Format {
	return func(string) (any, error) { return nil, err }
}

// canonical reads a format that gives text, and refuses a result that it could not read again.
func canonical(format string, parse func(string) (string, error), text string) (any, error) {
	return read(format, source.MaxBytes, func(text string) (any, error) {
		out, err := parse(text)
		if err == nil && source.CheckSize(out, source.MaxBytes) != nil {
			err = textpos.Error(text, len(text), source.TooLong)
		}
		return out, err
	}, text)
}

func read(format string, maxBytes int, parse func(string) (any, error), text string) (result any, err error) {
	if err = source.CheckSize(text, maxBytes); err == nil {
		result, err = parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("config: %s: %w", format, err)
	}
	return result, nil
}
