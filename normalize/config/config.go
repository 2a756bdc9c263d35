package config

import (
	"fmt"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config/internal/source"
)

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
