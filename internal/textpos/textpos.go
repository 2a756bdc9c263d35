// Package textpos makes errors that name a line and a column.
package textpos

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error reports a fault at a byte offset. The text may be a secret, so cause must not quote it.
func Error(text string, offset int, cause string) error {
	before := text[:offset]
	last := before[strings.LastIndexByte(before, '\n')+1:]
	return ErrorAt(strings.Count(before, "\n")+1, utf8.RuneCountInString(last)+1, cause)
}

// ErrorAt reports a fault at a line and a column, which count from 1. Columns count characters.
func ErrorAt(line, column int, cause string) error {
	return fmt.Errorf("line %d, column %d: %s", line, column, cause)
}
