package flat

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A new row would change the hashes of texts that no other test has.
func TestReleasedTablesNeverChange(t *testing.T) {
	assert.Len(t, renamed, 61, "a new row moves hashes, so docs/compatibility.md must list it")
	tables := fmt.Appendln(nil, families, unitWideFamilies)
	assert.Equal(t, "c515cf84ea6734cd", fmt.Sprintf("%.8x", sha256.Sum256(tables)), "see Adding a directive in ../doc.go")
}
