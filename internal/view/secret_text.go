package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// hidesText reports whether the text n may hold a secret that no path leads to, so that all of it must be masked.
func (v *View) hidesText(n *Node) bool {
	t := v.Text(n)
	if !t.IsTree && looksLikeSecret(t.Source) {
		return true
	}
	if t.Err != nil || !n.rules.MayName(rule.Secret, t.Source, t.Canonical) {
		return false
	}
	return !t.IsTree || hasAlias(t.Source) || hasDetour(t.tree)
}

var secretManifest = regexp.MustCompile(`\bkind\W{0,16}Secret\b|\bstringData\b`)

// looksLikeSecret reports whether a text is the manifest of a Secret, however damaged.
func looksLikeSecret(text string) bool {
	mentions := strings.Contains(text, "Secret") || strings.Contains(text, "stringData") // far quicker than the pattern
	return mentions && secretManifest.MatchString(text)
}

var urlPassword = regexp.MustCompile(`://[^\s/:]*:(\S+)@`)

// quotesPassword reports whether a message has a URL with a password, as an error of url.Parse may. Package http's have a mask there.
func quotesPassword(message string) bool {
	return slices.ContainsFunc(urlPassword.FindAllStringSubmatch(message, -1), func(match []string) bool { return match[1] != Mask })
}

var (
	anchor = regexp.MustCompile(`&[^\s\[\]{},]+`)
	alias  = regexp.MustCompile(`\*[^\s\[\]{},]+`)
)

// hasAlias reports whether a text has YAML's &name and *name, by which a secret also stands at a second path.
func hasAlias(text string) bool {
	if !strings.Contains(text, "&") {
		return false
	}
	anchors := map[string]bool{}
	for _, word := range anchor.FindAllString(text, -1) {
		anchors[word[1:]] = true
	}
	return slices.ContainsFunc(alias.FindAllString(text, -1), func(word string) bool { return anchors[word[1:]] })
}

// hasDetour reports whether members of a tree lie where a path would miss them: behind
// a merge key, or a marker of package config, such as "!occurrence 2" for a repeated key.
func hasDetour(tree value.Value) bool {
	return tree.Contains(func(m value.Member) bool {
		isContainer := m.Value.Kind() == value.Object || m.Value.Kind() == value.List
		isMarker := strings.HasPrefix(m.Name, "!") && !strings.HasPrefix(m.Name, "!!")
		return isContainer && (isMarker || m.Name == "<<")
	})
}

// holdsSecret reports whether anything in n, or in the tree of its text, is masked.
func (v *View) holdsSecret(n Node) (found bool) {
	v.Walk(n, "", func(part Node, _ path.Place) bool {
		found = found || part.MayHoldSecret()
		return !found
	})
	return found
}

// ShowsKeys reports whether the members at or in n may be the keys of a text, and not fields of an object.
func (v *View) ShowsKeys(n *Node) bool {
	if t := v.Text(n); t != nil && t.IsTree {
		return true
	}
	return n.traits&texts != 0 || (n.Kind() == value.Object || n.Kind() == value.List) && n.rules.Ahead(rule.Text)
}
