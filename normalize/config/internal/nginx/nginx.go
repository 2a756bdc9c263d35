// Package nginx makes nginx configuration canonical.
//
// Files can be tens of megabytes, so no tree is built. Each directive is printed as it is read, and when a block
// ends, its part of the output is put in order.
package nginx

import (
	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

// A directive is a statement of a block that has not ended yet.
type directive struct {
	order.Place
	name       string
	args       string // in canonical spelling
	start, end int    // of its output, block included
	site       *site  // if it is a server block
}

// Canonical returns the canonical text of a whole file or a fragment.
func Canonical(text string) (string, error) {
	if err := source.RefuseBOM(text); err != nil {
		return "", err
	}
	vars := &variables{captures: map[string]bool{}, mapReads: map[string]bool{}}
	p, err := convert(text, vars, false)
	if err != nil {
		return "", err
	}
	// What a late line shows may forbid a move that an earlier block has made.
	if keepOrder := upstreamIsLate(p.mentions); vars.finish() || keepOrder {
		if p, err = convert(text, vars, keepOrder); err != nil {
			return "", err
		}
	}
	return string(p.out), nil
}
