package nginx

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A new row would change the hashes of texts that no other test has.
func TestReleasedTablesNeverChange(t *testing.T) {
	tables := fmt.Appendln(nil, kinds, scopes, evenUpstream)
	assert.Equal(t, "b352e8c85593e4a1", fmt.Sprintf("%.8x", sha256.Sum256(tables)), "see Adding a directive in ../doc.go")
}
