// Package redact masks what looks like a secret in the values that a report prints.
//
// It goes by names: a variable, a flag or a key of a text whose name ends in a word such as password. It also knows
// the password in a URL, and private keys. It never changes what is compared or stored; a Secret rule does that.
//
// To add a word or a directive, add it to a table in this file.
package redact

import (
	"slices"
	"strings"
)

// Mask stands for a secret.
const Mask = "***"

// endings make a name secret, in any letter case and with any punctuation: PGPASSWORD, apiKey, auth_pass.
var endings = []string{
	"password", "passwords", "passwd", "passphrase", "secret", "token", "credential", "credentials", "authorization",
	"apikey", "accesskey", "secretkey", "privatekey", "authkey", "encryptionkey", "signingkey", "masterkey",
	"licensekey", "sharedkey", "accountkey", "secretkeybase", "keydata",
	"authpass", "requirepass", "masterauth", "storepass", "keypass", "rootpw", "bindpw", "dbpass",
}

// shortEndings count only as a word of their own: DB_PASS, but not bypass.
var shortEndings = []string{"pass", "pwd", "pw", "psk"}

// harmless are the directives that end in such a word and hold an address. They are in lower case, without punctuation.
var harmless = []string{"proxypass", "fastcgipass", "uwsgipass", "scgipass", "grpcpass", "memcachedpass"}

// directives take a secret as their next word, wherever they stand in a line.
var directives = []string{"auth_pass", "insecure-password"}

// variableMaps are the endings of fields whose keys name variables or flags.
var variableMaps = []string{"env", "envs", "environment", "vars", "variables", "args", "flags"}

// IsSecretName reports whether a variable, a flag or a key of that name holds a secret.
func IsSecretName(name string) bool {
	name = strings.TrimRight(name, "0123456789_-.")
	folded := fold(name)
	return endsInAny(folded, endings) ||
		slices.Contains(shortEndings, strings.ToLower(lastWord(name))) && !slices.Contains(harmless, folded)
}

// IsSecretFlag reports whether the word after this one is a secret, as it is after --password.
func IsSecretFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "= ") && IsSecretName(word)
}

// fold returns the letters and digits of a name, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && !isAlphanumeric(byte(r)) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func endsInAny(s string, suffixes []string) bool {
	for _, suffix := range suffixes {
		// This runs for each key of a text, and one byte rules out nearly all.
		if start := len(s) - len(suffix); start >= 0 && s[start] == suffix[0] && s[start:] == suffix {
			return true
		}
	}
	return false
}

// lastWord returns "PASS" of DB_PASS, and "Pass" of dbPass.
func lastWord(name string) string {
	for i := len(name) - 1; i > 0; i-- {
		if !isAlphanumeric(name[i-1]) || isUpper(name[i]) && !isUpper(name[i-1]) {
			return name[i:]
		}
	}
	return name
}

// isVariable reports whether a name is spelled as environment variables are.
func isVariable(name string) bool {
	return name == strings.ToUpper(name) && !strings.ContainsAny(name, " -.")
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isAlphanumeric(c byte) bool { return isUpper(c) || 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
