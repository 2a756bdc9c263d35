package haproxy

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A new row would change the hashes of texts that no other test has.
func TestReleasedTablesNeverChange(t *testing.T) {
	tables := fmt.Appendln(nil, sectionKeywords, ruleKeywords, idFetches, methods)
	assert.Equal(t, "58a621e4fe6d79c7", fmt.Sprintf("%.8x", sha256.Sum256(tables)), "see Adding a directive in ../doc.go")
}
