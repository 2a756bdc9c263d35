package condition

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/steady/steady/internal/printable"
)

// What Kubernetes accepts in a metav1.Condition, in bytes.
const (
	maxType       = 316
	maxTypePrefix = 253
	maxTypeName   = 63
	maxReason     = 1024
	maxMessage    = 32 * 1024
)

var (
	reasonSyntax     = regexp.MustCompile(`^[A-Za-z]([\w,:]*\w)?$`)
	typeNameSyntax   = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
	typePrefixSyntax = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
)

func validateType(s string) error {
	prefix, name, qualified := strings.Cut(s, "/")
	if !qualified {
		name = s
	}
	if len(s) > maxType || len(name) > maxTypeName || !typeNameSyntax.MatchString(name) ||
		qualified && (len(prefix) > maxTypePrefix || !typePrefixSyntax.MatchString(prefix)) {
		return fmt.Errorf("%.80q is not a valid condition type: want a name such as Ready or example.com/Ready, "+
			"with at most %d letters, digits, '-', '_' and '.' after the domain", s, maxTypeName)
	}
	return nil
}

func validateReason(s string) error {
	if len(s) > maxReason || !reasonSyntax.MatchString(s) {
		return fmt.Errorf("%.80q is not a valid reason: want a word such as DiskFull, "+
			"starting with a letter, of at most %d letters, digits and '_', with ',' and ':' inside", s, maxReason)
	}
	return nil
}

// validMessage returns s as the API server will accept it and give it back.
// Anything else would look like a change on every pass.
func validMessage(s string) string {
	return printable.Cut(strings.ToValidUTF8(s, string(utf8.RuneError)), maxMessage, "")
}

// asStored returns t as it comes back from the API server.
func asStored(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// validTime reports whether t is set and RFC 3339 can spell it.
func validTime(t time.Time) bool { return !t.IsZero() && t.Year() >= 1 && t.Year() <= 9999 }
