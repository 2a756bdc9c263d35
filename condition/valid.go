package condition

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/qualified"
)

// What Kubernetes accepts in a metav1.Condition, in bytes.
const (
	maxType    = 316
	maxReason  = 1024
	maxMessage = 32 * 1024
)

var reasonSyntax = regexp.MustCompile(`^[A-Za-z]([\w,:]*\w)?$`)

func validateType(s string) error {
	if len(s) > maxType || qualified.WordOf(s).CheckKey() != nil {
		return fmt.Errorf("%.80q is not a valid condition type: want a name such as Ready or example.com/Ready, "+
			"with at most %d letters, digits, '-', '_' and '.' after the domain", s, qualified.MaxName)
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

// asStored returns t as it comes back from the API server, or the zero time if
// RFC 3339 cannot spell it.
func asStored(t time.Time) time.Time {
	if t = t.UTC(); t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t.Truncate(time.Second)
}
