package keepalived

import (
	"strings"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

// parse returns a statement whose children are the text's top level.
func parse(text string, tokens []token) (*statement, error) {
	stack := []*statement{{}} // the root, and the blocks that are open
	var header *statement     // what a brace would open, on this line or the next
	size := 0
	for i, t := range tokens {
		depth := len(stack) - 1
		if size += depth*len(source.Indent) + len(t.text); size > source.MaxBytes || i == maxTokens-1 {
			return nil, textpos.Error(text, t.offset, source.TooLong)
		}
		switch {
		case t.text == "{" && header == nil:
			return nil, textpos.Error(text, t.offset, "a block has no name")
		case t.text == "{" && depth == source.MaxDepth:
			return nil, textpos.Error(text, t.offset, source.TooDeep)
		case t.text == "{":
			header.isBlock, header.brace = true, t.offset
			stack, header = append(stack, header), nil
		case t.text == "}" && depth == 0:
			return nil, textpos.Error(text, t.offset, "a closing brace has no block to close")
		case t.text == "}":
			stack, header = stack[:depth], nil
		default:
			header = newStatement(t)
			stack[depth].children = append(stack[depth].children, header)
		}
	}
	if depth := len(stack) - 1; depth > 0 {
		return nil, textpos.Error(text, stack[depth].brace, "a block is never closed")
	}
	return stack[0], nil
}

// newStatement puts single spaces between words and drops needless quotes, unless the line may be read otherwise.
func newStatement(t token) *statement {
	verbatim := &statement{line: t.text, opaque: true}
	if t.whole || strings.Contains(t.text, "${") {
		return verbatim
	}
	for name := range source.Variables(t.text) {
		if name[0] > '9' {
			return verbatim
		}
	}
	var words []string
	for rest := t.text; rest != ""; rest = strings.TrimLeft(rest, blanks) {
		word, ok := firstWord(rest)
		if !ok {
			return verbatim
		}
		rest = rest[len(word):]
		if bare := strings.Trim(word, `"`); bare != "" && !strings.ContainsAny(bare, blanks+"#!{}'$") && !isDirective(bare) {
			word = bare
		}
		words = append(words, word)
	}
	// A name that keeps its quotes, such as "a b", cannot be compared by its first word.
	return &statement{line: strings.Join(words, " "), opaque: words[0][0] == '"'}
}

// firstWord fails where script lines are split differently from others: at single quotes and glued quotes.
func firstWord(s string) (word string, ok bool) {
	end := strings.IndexAny(s, blanks+`"'`)
	if s[0] == '"' {
		end = strings.IndexByte(s[1:], '"') + 2
	}
	if end < 0 || end >= len(s) {
		return s, true
	}
	return s[:end], s[end] == ' ' || s[end] == '\t'
}
