// Package hashed keeps the hash of a text from moving when its format learns to read it.
//
// A text that does not parse is hashed byte for byte. If a later release parses it, comparisons gain from that, but
// the v1 hash must go on taking it as it is.
package hashed

import "reflect"

// checks is written only while packages are initialized. Functions are not comparable, so the key is their code.
var checks = map[uintptr]func(text string) error{}

// Restrict declares that a hash reads a text with format only if check accepts it. It must be called from an init
// function, and format must not be a closure.
func Restrict(format func(string) (any, error), check func(text string) error) {
	checks[reflect.ValueOf(format).Pointer()] = check
}

// Check returns an error if a hash takes text byte for byte, even though format may read it.
func Check(format func(string) (any, error), text string) error {
	if check := checks[reflect.ValueOf(format).Pointer()]; check != nil {
		return check(text)
	}
	return nil
}
