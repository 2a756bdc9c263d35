package flat

import (
	"cmp"
	"encoding/asn1"
	"encoding/pem"
	"maps"
	"slices"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/order"
	"github.com/steady/steady/normalize/config/internal/source"
)

const (
	pemBegin = "-----BEGIN"
	pemEnd   = "-----END"

	certificateType = "CERTIFICATE"
)

// PEM returns the canonical text of PEM blocks. Only a bundle of nothing but roots is sorted.
func PEM(text string) (string, error) {
	blocks, err := readPEM(text, true)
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

// certificateTypes are the blocks that OpenSSL reads from a trust bundle. Go reads only the first, so the type counts.
var certificateTypes = []string{certificateType, "X509 CERTIFICATE", "TRUSTED CERTIFICATE"}

// Certificates returns the canonical text of a trust bundle: its certificates, sorted and without repeats.
// Several forms of one certificate keep their order, since OpenSSL takes its trust settings from the first.
func Certificates(text string) (string, error) {
	blocks, err := readPEM(text, true)
	if err = cmp.Or(err, checkTypes(text, blocks, certificateTypes...)); err != nil {
		return "", err
	}
	var out strings.Builder
	forms := map[string][]string{}
	seen := map[string]bool{}
	for _, b := range blocks {
		if b.marked() {
			out.WriteString(b.text)
		} else if !seen[b.text] {
			plain := b.asPlainCertificate()
			forms[plain], seen[b.text] = append(forms[plain], b.text), true
		}
	}
	for _, plain := range slices.Sorted(maps.Keys(forms)) {
		out.WriteString(strings.Join(forms[plain], ""))
	}
	return out.String(), nil
}

func checkTypes(text string, blocks []pemBlock, types ...string) error {
	for _, b := range blocks {
		if !slices.Contains(types, b.Type) {
			return textpos.Error(text, b.offset, "a block is no CERTIFICATE; for keys and chains, use PEM")
		}
	}
	return nil
}

// CheckHashedPEM refuses what the v1 hash does not read as [PEM]: a comment that mentions a BEGIN or END line.
func CheckHashedPEM(text string) error {
	_, err := readPEM(text, false)
	return err
}

// CheckHashedCertificates is [CheckHashedPEM] for [Certificates]. It also refuses OpenSSL's own types of block.
func CheckHashedCertificates(text string) error {
	blocks, err := readPEM(text, false)
	return cmp.Or(err, checkTypes(text, blocks, certificateType))
}

type pemBlock struct {
	*pem.Block
	text   string // canonical
	offset int
}

// marked reports whether b stands right behind a byte order mark. OpenSSL skips the mark, and Go skips the block.
func (b pemBlock) marked() bool { return strings.HasPrefix(b.text, source.BOM) }

// asPlainCertificate returns the text of b as a CERTIFICATE, without the trust settings that may follow it.
func (b pemBlock) asPlainCertificate() string {
	var certificate asn1.RawValue
	if _, err := asn1.Unmarshal(b.Bytes, &certificate); err != nil || b.Type == certificateType {
		return b.text
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: certificateType, Bytes: certificate.FullBytes}))
}

// readPEM finds the blocks of a text, and gives them to the standard library one at a time. That would pass over a
// damaged block as if it were a comment. If allowMentions is set, a real comment may mention a BEGIN or END line.
func readPEM(text string, allowMentions bool) ([]pemBlock, error) {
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
		case lines == nil && allowMentions && isPEMComment(line):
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

// isPEMComment reports whether no reader takes a line for the edge of a block. Some allow that to be indented.
func isPEMComment(line string) bool {
	line = strings.TrimLeft(line, " \t\r"+source.BOM)
	return !strings.HasPrefix(line, pemBegin) && !strings.HasPrefix(line, pemEnd)
}

func decodePEM(lines []string) pemBlock {
	b := pemBlock{text: strings.Join(lines, "\n") + "\n"}
	// A block with headers stays as it is written: OpenSSL minds their order.
	if b.Block, _ = pem.Decode([]byte(b.text)); b.Block != nil && len(b.Headers) == 0 {
		b.text = string(pem.EncodeToMemory(b.Block))
	}
	return b
}
