package keepalived

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A new row would change the hashes of texts that no other test has.
func TestReleasedTablesNeverChange(t *testing.T) {
	tables := fmt.Appendln(nil, slices.Sorted(maps.Keys(lists)), evenSchedulers, sharedState)
	assert.Equal(t, "3bcbca808a519385", fmt.Sprintf("%.8x", sha256.Sum256(tables)), "see Adding a directive in ../doc.go")
}
