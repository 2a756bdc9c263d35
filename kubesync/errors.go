package kubesync

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// requestError is a failed request, in words that are safe to show.
type requestError struct {
	text     string
	original error
	isFinal  bool // the same request will fail again
}

func (e *requestError) Error() string { return e.text }

func (e *requestError) Unwrap() error { return e.original }

// GoString keeps the original from %#v.
func (e *requestError) GoString() string { return e.text }

// failed wraps the error of a request. Redact takes the secrets out of the server's words; a request with no body needs none.
func failed(doing string, err error, redact func(string) string) error {
	var (
		worded *requestError
		status apierrors.APIStatus
	)
	switch {
	case errors.As(err, &worded):
		return &requestError{doing + ": " + err.Error(), err, worded.isFinal}
	case meta.IsNoMatchError(err):
		return &requestError{text: doing + ": the server does not serve this kind in this version: " + err.Error(), original: err}
	case errors.As(err, &status):
		text, isFinal := describe(status.Status(), redact)
		return &requestError{doing + ": " + text, err, isFinal}
	}
	return &requestError{text: doing + ": " + err.Error(), original: err}
}

// isTemporary holds for a failure that may end while desired stays as it is.
func isTemporary(err error) bool {
	var request *requestError
	return errors.As(err, &request) && !request.isFinal
}

// isOverload holds for a failure that says nothing about the object: the next request would fare no better.
func isOverload(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) && isAdmissions(status.Status()) {
		return false
	}
	return apierrors.IsTooManyRequests(err) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || apierrors.IsServiceUnavailable(err) ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.As(err, new(*url.Error))
}

const noSuchResource = "could not find the requested resource"

// isNotServed tells a kind that the server lacks from an object that it lacks.
func isNotServed(err error) bool {
	var status apierrors.APIStatus
	return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) && errors.As(err, &status) && strings.Contains(status.Status().Message, noSuchResource)
}

// describe returns a text such as "the server says Invalid at spec.replicas: must be greater than or equal to 0".
func describe(status metav1.Status, redact func(string) string) (text string, isFinal bool) {
	reason := string(status.Reason)
	if !slices.Contains(reasons, status.Reason) { // a webhook may put anything there
		reason = cmp.Or(http.StatusText(int(status.Code)), "no")
	}
	text, isFinal = "the server says "+reason, status.Code == http.StatusUnprocessableEntity ||
		status.Code == http.StatusBadRequest || status.Code == http.StatusRequestEntityTooLarge
	if fields := fieldsOf(status); len(fields) > 0 {
		text += " at " + strings.Join(fields, ", ")
	}
	words := explanation(status)
	if i := slices.IndexFunc(causes, func(c cause) bool { return strings.Contains(words, c.sign) }); i >= 0 {
		if text, isFinal = text+" ("+causes[i].words+")", causes[i].isMisfit; causes[i].isMisfit {
			return text, isFinal // a decoder quotes values in ways of its own
		}
	}
	if redact != nil {
		words = redact(words)
	}
	if words = oneLine(words); words != "" {
		text += ": " + words
	}
	return text, isFinal
}

// isAdmissions holds for the refusal of a webhook or an admission policy, which may have any code.
func isAdmissions(status metav1.Status) bool {
	return strings.HasPrefix(status.Message, "admission webhook ") || strings.Contains(status.Message, "ValidatingAdmissionPolicy '")
}

// explanation returns the server's own words, less the values that validation quotes.
func explanation(status metav1.Status) string {
	if status.Reason != metav1.StatusReasonInvalid || isAdmissions(status) {
		return status.Message
	}
	var details []string
	for _, c := range ptr.Deref(status.Details, metav1.StatusDetails{}).Causes {
		line, _, _ := strings.Cut(withoutValue(c.Message), "\n") // a diff of the values may follow
		details = append(details, line)
	}
	slices.Sort(details)
	return strings.Join(slices.Compact(details), "; ")
}

// withoutValue turns `Invalid value: "x": must be a number` into "must be a number". The value may be JSON or Go syntax.
func withoutValue(message string) string {
	kind, rest, _ := strings.Cut(message, ": ")
	if !slices.Contains([]string{"Invalid value", "Unsupported value", "Duplicate value", "Not found", "Too many", "Too few"}, kind) {
		return message
	}
	for depth := 0; rest != ""; {
		quoted, err := strconv.QuotedPrefix(rest)
		switch {
		case err == nil && rest[0] == '"':
			rest = rest[len(quoted):]
			continue
		case rest[0] == '"':
			return kind // where the value ends cannot be told
		case depth == 0 && strings.HasPrefix(rest, ": "):
			return rest[len(": "):]
		case strings.ContainsAny(rest[:1], "{[("):
			depth++
		case strings.ContainsAny(rest[:1], "}])"):
			depth--
		}
		rest = rest[1:]
	}
	return kind
}

// oneLine makes another program's text short, and safe to print.
func oneLine(text string) string {
	const limit = 500
	return cutTo(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "), limit)
}

func cutTo(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

var reasons = []metav1.StatusReason{
	metav1.StatusReasonAlreadyExists, metav1.StatusReasonBadRequest, metav1.StatusReasonConflict, metav1.StatusReasonForbidden,
	metav1.StatusReasonInternalError, metav1.StatusReasonInvalid, metav1.StatusReasonMethodNotAllowed, metav1.StatusReasonNotFound,
	metav1.StatusReasonRequestEntityTooLarge, metav1.StatusReasonServerTimeout, metav1.StatusReasonServiceUnavailable,
	metav1.StatusReasonTimeout, metav1.StatusReasonTooManyRequests, metav1.StatusReasonUnauthorized,
}

// A cause tells apart, in words of our own, the refusals that share a reason.
type cause struct {
	sign, words string
	isMisfit    bool // the object does not fit its schema; all other causes may pass
}

var causes = []cause{
	{"admission webhook", "an admission webhook denies it", false},
	{"failed calling webhook", "an admission webhook does not answer", false},
	{"ValidatingAdmissionPolicy", "an admission policy denies it", false},
	{"violates PodSecurity", "it violates the namespace's pod security level", false},
	{"exceeded quota", "a quota is exceeded", false},
	{"failed quota", "a quota asks for requests or limits", false},
	{"cannot set blockOwnerDeletion", "RBAC does not allow an update of the owner's finalizers", false},
	{"cannot set an ownerRef", "RBAC does not allow its deletion, which an owner needs", false},
	{"attempting to grant RBAC permissions", "it grants permissions that the operator does not have", false},
	{`is forbidden: User "`, "RBAC does not allow it", false},
	{"because it is being terminated", "its namespace is being deleted", false},
	{`namespaces "`, "its namespace does not exist", false},
	{noSuchResource, "it does not serve this kind in this version", false},
	{"port is already allocated", "the port is already allocated", false},
	{"must support resize", "its storage class does not allow expansion", false},
	{"field not declared in schema", "it has a field that the server does not know", true},
	{"duplicate entries for key", "a list has two items with one key, which apply does not take", true},
	{"failed to create typed patch object", "a value is of the wrong type", true},
	{"cannot unmarshal", "a value is of the wrong type", true},
}

// fieldPath matches what a field's path is made of, and no sentence.
var fieldPath = regexp.MustCompile(`^[\w.\[\]/*-]{1,200}$`)

// An apply that does not fit its schema is refused in text alone, with paths whose keys quote values.
const itemKey = `\[(?:\w+=(?:"[^"\\]*"|\d+),?)+\]`

var (
	misfitPath = regexp.MustCompile(`(?m)(?:\): |^  )\.((?:[\w./-]|` + itemKey + `)+): (?:expected|duplicate|field not declared)`)
	itemKeys   = regexp.MustCompile(itemKey)
)

func fieldsOf(status metav1.Status) (fields []string) {
	const most = 5
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			fields = append(fields, cause.Field)
		}
	}
	if strings.HasPrefix(status.Message, "failed to create typed patch object") {
		for _, match := range misfitPath.FindAllStringSubmatch(status.Message, -1) {
			fields = append(fields, itemKeys.ReplaceAllString(match[1], "[*]"))
		}
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return !fieldPath.MatchString(field) })
	slices.Sort(fields) // the server's order varies, and a message that varies causes status writes
	if fields = slices.Compact(fields); len(fields) > most {
		return append(fields[:most], "…")
	}
	return fields
}

// errNotServed stands for the answer that the server gave a moment ago.
var errNotServed = &meta.NoKindMatchError{}
