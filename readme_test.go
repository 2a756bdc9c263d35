package steady_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each block of text in the README is part of an Example's output, which go test checks.
func TestOutputInTheReadmeIsPrinted(t *testing.T) {
	examples := readAll(t, ".go")[filepath.FromSlash("examples/operator/minimal/example_test.go")]
	blocks := regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(readAll(t, ".md")["README.md"], -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.True(t, strings.Contains(strings.ReplaceAll(examples, "\t// ", ""), "\n"+block[1]), "no Example prints:\n%s", block[1])
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	readme := readAll(t, ".md")["README.md"]
	for _, page := range pages {
		assert.True(t, strings.Contains(readme, "]("+filepath.ToSlash(page)+") |"), "its table lacks %s", page)
	}
}
