package flat

import (
	"encoding/pem"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

const (
	pemBegin = "-----BEGIN"
	pemEnd   = "-----END"
)

// PEM returns the canonical text of PEM blocks. Only a bundle of nothing but roots is sorted.
//
// The standard library passes over a damaged block as if it were a comment, so blocks are found here and given to it
// one at a time.
func PEM(text string) (string, error) {
	var (
		entries []*entry
		lines   []string // of the open block
		start   int
		bundle  = true
		body    = strings.TrimPrefix(text, source.BOM)
	)
	for offset, line := range source.Lines(body) {
		switch {
		case strings.HasPrefix(line, pemBegin) && lines == nil:
			lines, start = []string{line}, offset
		case strings.HasPrefix(line, pemEnd) && lines != nil:
			e, ok := pemEntry(append(lines, line))
			if !ok {
				return "", textpos.Error(body, start, "a block is not base64, or its END line does not match")
			}
			entries, lines, bundle = append(entries, e), nil, bundle && e.Group == movable
		case strings.HasPrefix(line, pemBegin):
			return "", textpos.Error(body, start, "a block has no END line")
		case strings.Contains(line, pemBegin) || strings.Contains(line, pemEnd):
			return "", textpos.Error(body, offset+strings.Index(line, "-----"), "a BEGIN or END line is out of place")
		case len(lines) > 1 && strings.TrimSpace(line) == "" && !strings.Contains(lines[1], ":"):
			// Go reads on, but OpenSSL takes all above it for headers, and fails.
			return "", textpos.Error(body, offset, "a blank line stands inside a block")
		case lines != nil:
			lines = append(lines, line)
		}
	}
	if lines != nil {
		return "", textpos.Error(body, start, "a block has no END line")
	}
	if entries == nil && strings.TrimSpace(body) != "" {
		return "", textpos.ErrorAt(1, 1, "the text holds no PEM block")
	}
	// OpenSSL skips a byte order mark, and Go skips the block behind it.
	if len(body) < len(text) && len(entries) > 0 && strings.HasPrefix(body, pemBegin) {
		entries[0].text, bundle = source.BOM+entries[0].text, false
	}
	if !bundle {
		for _, e := range entries {
			e.Group = order.Pinned
		}
	}
	return render(entries), nil
}

// pemEntry returns a block as an entry, movable if it is a root certificate.
func pemEntry(lines []string) (*entry, bool) {
	e := &entry{text: strings.Join(lines, "\n") + "\n"}
	block, _ := pem.Decode([]byte(e.text))
	if block == nil {
		return nil, false
	}
	if len(block.Headers) > 0 { // kept as written: OpenSSL minds their order
		return e, true
	}
	e.text = string(pem.EncodeToMemory(block))
	if subject, ok := rootSubject(block); ok {
		e.Group, e.Lane = movable, subject
	}
	return e, true
}
