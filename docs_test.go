package steady_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readAll returns the text of each file in the repository that has an extension.
func readAll(t *testing.T, extension string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case filepath.Ext(path) != extension:
			return nil
		}
		data, err := os.ReadFile(path)
		texts[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
		return err
	}))
	require.NotEmpty(t, texts)
	return texts
}

// Each block of Go in the docs is an excerpt of a Go file, so it compiles, and stays true.
func TestCodeInTheDocsIsCompiled(t *testing.T) {
	indentation := regexp.MustCompile(`(?m)^[ \t]+`)
	var all strings.Builder
	for _, source := range readAll(t, ".go") {
		all.WriteString(indentation.ReplaceAllString(source, ""))
	}
	for page, text := range readAll(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			found := strings.Contains(all.String(), "\n"+indentation.ReplaceAllString(block[1], ""))
			assert.True(t, found, "%s: no Go file has these lines:\n%s", page, block[1])
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for page, text := range readAll(t, ".md") {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(prose, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
	}
}

func TestAnchorsInTheDocsNameHeadings(t *testing.T) {
	pages := readAll(t, ".md")
	anchors := map[string]bool{}
	for page, text := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
			words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors[page+"#"+strings.ReplaceAll(words, " ", "-")] = true
		}
	}
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			assert.True(t, anchors[target+link[2]], "%s: %s has no heading %s", page, target, link[2])
		}
	}
}
