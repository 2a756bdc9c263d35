package selector

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/qualified"
)

// Labels are the labels of an object, or the selector of a Service.
type Labels = map[string]string

// Validate returns nil if Kubernetes accepts l as labels, and otherwise an error that names each bad key and value.
func Validate(l Labels) error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if err := checkLabel(key, l[key]); err != nil {
			errs = append(errs, fmt.Errorf("selector: %w", err))
		}
	}
	return errors.Join(errs...)
}

func checkLabel(key, value string) error {
	if err := qualified.WordOf(key).CheckKey(); err != nil {
		return fmt.Errorf("key %s %w", quote(key), err)
	}
	if err := qualified.WordOf(value).CheckValue(); err != nil {
		return fmt.Errorf("value %s of key %q %w", quote(value), key, err)
	}
	return nil
}

// quote shows untrusted text in an error, escaped and of bounded length.
func quote(s string) string { return strconv.Quote(printable.Cut(s, 80, "...")) }
