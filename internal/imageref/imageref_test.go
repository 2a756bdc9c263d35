package imageref_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/imageref"
)

// The conformance tests ask a server about thousands more.
func TestIsLatest(t *testing.T) {
	hex := strings.Repeat("a", 64)
	for _, valid := range []string{
		"app", "app:latest", "Shop/app", "example.com:5000/a/b", "[::1]:5000/app", "a_b.example/app", "a.b_c__d---e",
		"app:latest@sha256:" + hex, hex + ":latest", strings.Repeat("x", 247), "localhost/" + strings.Repeat("x", 255),
	} {
		assert.True(t, imageref.IsLatest(valid), valid)
	}
	for _, other := range []string{
		"", "app:1", "app:", "app@sha256:" + hex, "app:latest@sha256:0", "app:latest@md5:", hex, "App", "example.com/Shop/app",
		"https://example.com/app", "a___b", "-a", "a-", "a//b", "A_b/app", "$(IMAGE)", " app", strings.Repeat("x", 248),
	} {
		assert.False(t, imageref.IsLatest(other), other)
	}
}
