package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/hashed"
	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config/internal/source"
)

// Keeping is format, except that what pattern matches in the text counts too, in any order: a certificate's digest in
// a comment, or the quotes around ${PORT}. Repeats count, and empty matches do not. A text without a match gives what
// format gives, and so keeps its hash.
//
// Canonical text ends in a list of the matches. A tree keeps its paths and gains a member "!kept", which
// holds only a digest of the matches, since a rule may mask the place that they come from. A tree of your own Go types
// is then read as its JSON. A match counts even in a value that a rule ignores. A printed report masks the digest,
// since a weak password could be guessed from it.
//
// If format or pattern is nil, every text is an error.
func Keeping(format normalize.Format, pattern *regexp.Regexp) normalize.Format {
	if format == nil || pattern == nil {
		return failing(errors.New("config: Keeping needs a format and a pattern"))
	}
	return func(text string) (any, error) {
		result, err := format(text)
		if err != nil {
			return nil, err
		}
		matches, err := listMatches(pattern, text)
		// A hash cannot see which format is inside this one, so this reads no more than a hash does.
		if err = cmp.Or(err, hashed.Check(format, text)); err != nil {
			return nil, fmt.Errorf("config: keeping: %w", err)
		}
		if matches == "" {
			return result, nil
		}
		if canonical, isText := result.(string); isText {
			return canonical + "\n# kept:\n" + matches, nil
		}
		return withDigest(result, fmt.Sprintf("%.16x", sha256.Sum256([]byte(matches))))
	}
}

// listMatches returns the matches in sorted order, each quoted on a line of its own.
func listMatches(pattern *regexp.Regexp, text string) (string, error) {
	if err := source.CheckSize(text, source.MaxBytes); err != nil {
		return "", err
	}
	var lines []string
	for i, match := range pattern.FindAllStringIndex(text, source.MaxLines+1) {
		if i == source.MaxLines {
			return "", textpos.Error(text, match[0], fmt.Sprintf("matches pass the limit of %d", source.MaxLines))
		}
		if match[0] < match[1] {
			lines = append(lines, "# "+strconv.Quote(text[match[0]:match[1]])+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, ""), nil
}

// withDigest returns a copy of a tree that holds a digest too, and in which every path leads where it did.
func withDigest(tree any, digest string) (any, error) {
	const marker = "!kept"
	switch tree := tree.(type) {
	case map[string]any:
		members := map[string]any{}
		maps.Copy(members, tree)
		members[marker] = digest
		if inner, ok := tree[marker]; ok { // Keeping of Keeping
			members[marker] = map[string]any{"!value": inner, marker: digest}
		}
		return members, nil
	case []any:
		return append(slices.Clip(tree), map[string]any{marker: digest}), nil
	}
	plain, err := value.Of(tree).Plain()
	if err != nil {
		return nil, fmt.Errorf("config: keeping: %w", err)
	}
	switch plain.(type) {
	case map[string]any, []any:
		return withDigest(plain, digest)
	}
	return map[string]any{"!value": plain, marker: digest}, nil
}
