package kubesync

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// requestError is a failed request, in words that are safe to show.
type requestError struct {
	text     string
	original error
}

func (e *requestError) Error() string { return e.text }

func (e *requestError) Unwrap() error { return e.original }

// GoString keeps the original from %#v.
func (e *requestError) GoString() string { return e.text }

// failed wraps the error of a request. The server's words are left out, since they quote the values that it refuses.
func failed(doing string, err error) error {
	var (
		worded *requestError
		status apierrors.APIStatus
	)
	switch {
	case errors.As(err, &worded):
	case meta.IsNoMatchError(err):
		return &requestError{doing + ": the server does not serve this kind in this version: " + err.Error(), err}
	case errors.As(err, &status):
		return &requestError{doing + ": " + describe(status.Status()), err}
	}
	return &requestError{doing + ": " + err.Error(), err}
}

// describe returns a text such as "the server says Invalid at spec.ports[0].nodePort (the port is taken)".
func describe(status metav1.Status) string {
	reason := string(status.Reason)
	if !slices.Contains(reasons, status.Reason) { // a webhook may put anything there
		reason = cmp.Or(http.StatusText(int(status.Code)), "no")
	}
	text := "the server says " + reason
	if fields := fieldsOf(status); len(fields) > 0 {
		text += " at " + strings.Join(fields, ", ")
	}
	for _, c := range causes {
		if strings.Contains(status.Message, c.sign) {
			return text + " (" + c.words + ")"
		}
	}
	return text
}

var reasons = []metav1.StatusReason{
	metav1.StatusReasonAlreadyExists, metav1.StatusReasonBadRequest, metav1.StatusReasonConflict, metav1.StatusReasonForbidden,
	metav1.StatusReasonInternalError, metav1.StatusReasonInvalid, metav1.StatusReasonMethodNotAllowed, metav1.StatusReasonNotFound,
	metav1.StatusReasonRequestEntityTooLarge, metav1.StatusReasonServerTimeout, metav1.StatusReasonServiceUnavailable,
	metav1.StatusReasonTimeout, metav1.StatusReasonTooManyRequests, metav1.StatusReasonUnauthorized,
}

// causes tells apart, in words of our own, the refusals that share a reason.
var causes = []struct{ sign, words string }{
	{"admission webhook", "an admission webhook denies it"},
	{"failed calling webhook", "an admission webhook does not answer"},
	{"ValidatingAdmissionPolicy", "an admission policy denies it"},
	{"violates PodSecurity", "it violates the namespace's pod security level"},
	{"exceeded quota", "a quota is exceeded"},
	{"failed quota", "a quota asks for requests or limits"},
	{"cannot set blockOwnerDeletion", "RBAC does not allow an update of the owner's finalizers"},
	{"cannot set an ownerRef", "RBAC does not allow its deletion, which an owner needs"},
	{"attempting to grant RBAC permissions", "it grants permissions that the controller does not hold"},
	{`is forbidden: User "`, "RBAC does not allow it"},
	{"because it is being terminated", "its namespace is being deleted"},
	{`namespaces "`, "its namespace does not exist"},
	{"could not find the requested resource", "it does not serve this kind in this version"},
	{"port is already allocated", "the port is already allocated"},
	{"must support resize", "its storage class does not allow expansion"},
	{"field not declared in schema", "it has a field that the server does not know"},
	{"duplicate entries for key", "a list has two items with one key, which apply does not take"},
	{"failed to create typed patch object", "a value is of the wrong type"},
	{"cannot unmarshal", "a value is of the wrong type"},
	{"immutable", "an immutable field"},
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
