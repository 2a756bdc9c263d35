package flat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

// Set sorts the items between separators.
func Set(text, separator string) (string, error) {
	items := strings.SplitN(text, separator, source.MaxLines+1)
	if len(items) > source.MaxLines {
		offset := len(text) - len(items[source.MaxLines])
		return "", textpos.Error(text, offset, fmt.Sprintf("items pass the limit of %d", source.MaxLines))
	}
	slices.Sort(items)
	sorted := strings.Join(items, separator)
	// An item may run into a separator: joined by "--", the items +- and b would read as + and -b.
	if len(separator) > 1 && !slices.Equal(strings.Split(sorted, separator), items) {
		return text, nil
	}
	return sorted, nil
}
