package flat

import (
	"encoding/pem"
	"slices"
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
func PEM(text string) (string, error) {
	blocks, err := readPEM(text)
	entries, allRoots := make([]*entry, len(blocks)), true
	for i, b := range blocks {
		subject, isRoot := rootSubject(b.Block)
		entries[i] = &entry{order.Place{Group: movable, Lane: subject}, b.text}
		allRoots = allRoots && isRoot && len(b.Headers) == 0 && !b.marked()
	}
	if !allRoots {
		pin(entries)
	}
	return render(entries), err
}

// Certificates returns the canonical text of a trust bundle: its certificates, sorted and without repeats.
func Certificates(text string) (string, error) {
	blocks, err := readPEM(text)
	var first string
	var texts []string
	for _, b := range blocks {
		switch {
		case b.Type != "CERTIFICATE":
			return "", textpos.Error(text, b.offset, "a block is no CERTIFICATE; for keys and chains, use PEM")
		case b.marked():
			first = b.text
		default:
			texts = append(texts, b.text)
		}
	}
	slices.Sort(texts)
	return first + strings.Join(slices.Compact(texts), ""), err
}

type pemBlock struct {
	*pem.Block
	text   string // canonical
	offset int
}

// marked reports whether b stands right behind a byte order mark. OpenSSL skips the mark, and Go skips the block.
func (b pemBlock) marked() bool { return strings.HasPrefix(b.text, source.BOM) }

// readPEM finds the blocks of a text, and gives them to the standard library one at a time. That would pass over a
// damaged block as if it were a comment.
func readPEM(text string) ([]pemBlock, error) {
	var (
		blocks []pemBlock
		lines  []string // of the open block
		start  int
		body   = strings.TrimPrefix(text, source.BOM)
	)
	for offset, line := range source.Lines(body) {
		switch {
		case strings.Contains(line, "\r"+pemEnd):
			return nil, textpos.Error(body, offset+strings.IndexByte(line, '\r'), "a carriage return stands inside a line")
		case strings.HasPrefix(line, pemBegin) && lines == nil:
			lines, start = []string{line}, offset
		case strings.HasPrefix(line, pemEnd) && lines != nil:
			b := decodePEM(append(lines, line))
			if b.Block == nil {
				return nil, textpos.Error(body, start, "a block is not base64, or its END line does not match")
			}
			b.offset = len(text) - len(body) + start
			blocks, lines = append(blocks, b), nil
		case strings.HasPrefix(line, pemBegin):
			return nil, textpos.Error(body, start, "a block has no END line")
		case strings.Contains(line, pemBegin) || strings.Contains(line, pemEnd):
			return nil, textpos.Error(body, offset+strings.Index(line, "-----"), "a BEGIN or END line is out of place")
		case len(lines) > 1 && strings.TrimSpace(line) == "" && !strings.Contains(lines[1], ":"):
			// Go reads on, but OpenSSL takes all above it for headers, and fails.
			return nil, textpos.Error(body, offset, "a blank line stands inside a block")
		case lines != nil:
			lines = append(lines, line)
		}
	}
	if lines != nil {
		return nil, textpos.Error(body, start, "a block has no END line")
	}
	if blocks == nil && strings.TrimSpace(body) != "" {
		return nil, textpos.ErrorAt(1, 1, "the text holds no PEM block")
	}
	if strings.HasPrefix(text, source.BOM+pemBegin) {
		blocks[0].text = source.BOM + blocks[0].text
	}
	return blocks, nil
}

func decodePEM(lines []string) pemBlock {
	b := pemBlock{text: strings.Join(lines, "\n") + "\n"}
	// A block with headers stays as it is written: OpenSSL minds their order.
	if b.Block, _ = pem.Decode([]byte(b.text)); b.Block != nil && len(b.Headers) == 0 {
		b.text = string(pem.EncodeToMemory(b.Block))
	}
	return b
}
