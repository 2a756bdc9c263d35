package config_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

// Users store hashes, so the hash of each text that the tests know is recorded, under its format and a digest of
// the text. -update adds the texts that are new, and never changes or drops a record.
func TestHashesNeverChange(t *testing.T) {
	path := filepath.Join("testdata", "hashes.txt")
	recorded := map[string]string{}
	for line := range strings.Lines(readFile(t, path)) {
		key, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		recorded[key] = hash
	}
	unseen := maps.Clone(recorded)
	for name, format := range formats {
		rule := normalize.MustCompile(normalize.Text(".", format))
		for _, text := range texts(t, name) {
			hash, err := normalize.Hash(text, rule)
			require.NoError(t, err)
			digest := sha256.Sum256([]byte(text))
			key := fmt.Sprintf("%s/%x", name, digest[:6])
			delete(unseen, key)
			if recorded[key] == "" && *update {
				recorded[key] = hash
			}
			if assert.NotEmpty(t, recorded[key], "run with -update to record the hash of %q", text) {
				assert.Equal(t, recorded[key], hash, "this would restart the pods that carry the %s text %q", name, text)
			}
		}
	}
	assert.Empty(t, unseen, "the cases of these records are gone")

	if *update {
		var out strings.Builder
		for _, key := range slices.Sorted(maps.Keys(recorded)) {
			fmt.Fprintln(&out, key, recorded[key])
		}
		require.NoError(t, os.WriteFile(path, []byte(out.String()), 0o644))
	}
}
