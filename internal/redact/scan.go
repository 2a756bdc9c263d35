package redact

import (
	"regexp"
	"slices"
	"strings"
)

// namedValues returns the values of the secret names in a text. The format is not known, so where formats disagree on
// the end of a value, it takes the longest reading that is likely.
func namedValues(text string) (spans []span) {
	s := scanner{text: text, isFile: strings.Contains(text, "\n"), lineEnd: -1}
	for i := 0; i < len(text); {
		if !isNameByte(text[i]) {
			i++
			continue
		}
		name := span{i, i}
		for name.end < len(text) && isNameByte(text[name.end]) {
			name.end++
		}
		i = name.end
		if value := s.valueOf(name); value.start < value.end && !isBoolean(text[value.start:value.end]) {
			spans, i = append(spans, value), value.end
		}
	}
	return spans
}

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

func isBoolean(word string) bool { return word == "true" || word == "false" }

type scanner struct {
	text   string
	isFile bool // it has a line end, so it is no mere message or word

	lineStart, lineEnd int  // of the latest secret name
	firstWord          span // of that line, after what may lead it
	firstEquals        int  // the offset of its first =
}

var (
	// lead matches what may stand before a line's first key, and then that.
	lead = regexp.MustCompile(`^\x{feff}?[ \t]*(?:(?:export|-|[#;!]+)[ \t]+)*((?:\\.|[^\s])*)`)
	// separator matches the quote that closes a name, and what stands between that and the value.
	separator = regexp.MustCompile(`^(\\?["']\]?)?(?:\[\d*\])?([ \t]*)(?:[+?:]?(=)>?|([:>]))?([ \t]*)`)
	// nextItem matches the way from a flag to its value in a list of JSON or YAML.
	nextItem = regexp.MustCompile(`^["']?(?:,\s*|[ \t]+\\\r?\n\s*|\s+- +)`)
	// valueKey matches the way from the name of a variable to its value in JSON or YAML.
	valueKey = regexp.MustCompile(`^["']?[,\s]+["']?value\b`)
	// jsonScalar matches a member's value that needs no quotes, and what ends it.
	jsonScalar = regexp.MustCompile(`^(?:true|false|null|[-+.\deE]+)[,}]`)
	// statsAuth matches the way from HAProxy's "stats" to its user and password.
	statsAuth = regexp.MustCompile(`^[ \t]+auth[ \t]+`)
)

// valueOf returns the secret that follows a name, or an empty span.
func (s *scanner) valueOf(name span) span {
	word, rest := s.text[name.start:name.end], s.text[name.end:]
	if word == "stats" {
		if way := statsAuth.FindString(rest); way != "" {
			both := s.token(name.end+len(way), "")
			colon := s.find(both.start, ":", both.end)
			return span{colon + 1, max(both.end, s.token(colon+1, "").end)}
		}
	}
	if !IsSecretName(word) {
		return span{}
	}
	if way := valueKey.FindString(rest); way != "" {
		return s.after(span{name.end + len(way) - len("value"), name.end + len(way)})
	}
	if way := nextItem.FindString(rest); way != "" && word[0] == '-' {
		return s.flagValue(name.end+len(way), ",]")
	}
	return s.after(name)
}

// after returns the value of a key that is known to be secret.
func (s *scanner) after(name span) span {
	s.enterLine(name.start)
	parts := separator.FindStringSubmatch(s.text[name.end:s.lineEnd])
	k := key{span: name, word: s.text[name.start:name.end], quoted: parts[1] != "", first: name.start < s.firstWord.end}
	if name.start > 0 {
		k.before = s.text[name.start-1]
	}
	start, spacedBefore, spacedAfter := name.end+len(parts[0]), parts[2] != "", parts[5] != ""
	switch sign := parts[3] + parts[4]; {
	case sign == "=":
		return s.assigned(k, start, spacedBefore && spacedAfter)
	case sign == ":" && s.isKeyBeforeColon(k, spacedAfter || start == s.lineEnd):
		return s.assigned(k, start, true)
	case sign == ">" && k.before == '<':
		return span{start, s.find(start, "</", len(s.text))}
	case spacedBefore:
		return s.argument(k, name.end+len(parts[1])+len(parts[2]))
	}
	return span{}
}

// A key is a secret name, and how it stands in its line.
type key struct {
	span
	word   string
	before byte
	quoted bool // a quote closes it
	first  bool // it is in the first word of its line
}

func (k key) isFlag() bool { return k.word[0] == '-' }

// isKeyBeforeColon tells "token: x" from the image "auth-token:1.2" and the message "cannot read secret: timeout".
func (s *scanner) isKeyBeforeColon(k key, spaced bool) bool {
	if k.quoted {
		return true
	}
	if !spaced {
		return s.isFile && k.start == s.firstWord.start
	}
	return s.isFile || k.first || endsInAny(strings.TrimRight(s.text[:k.start], " "), []string{"{", ",", `"`, "'"})
}

// assigned returns the value after = or :. If the sign is spaced, the value may hold spaces without quotes.
func (s *scanner) assigned(k key, start int, spaced bool) span {
	rest := s.text[start:s.lineEnd]
	isQuoted := strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'")
	switch {
	case k.before == '?' || k.before == '&': // in a URL
		return s.token(start, `&"'`)
	case k.quoted && isQuoted, k.isFlag() && isQuoted, !k.first && isQuoted:
		return s.token(start, ",;}]")
	case k.quoted && jsonScalar.MatchString(rest):
		return s.token(start, ",}")
	case (k.before == '"' || k.before == '\'') && !k.quoted: // the quotes are around the whole entry
		return span{start, s.closingQuote(start, string(k.before))}
	case k.isFlag() && k.first:
		return span{start, s.find(start, " -", s.lineEnd)}
	case k.first, spaced, s.isFile && !k.isFlag() && start-1 == s.firstEquals: // an INI key may hold spaces
		return span{start, s.endOfEntry(start)}
	case strings.HasSuffix(strings.TrimRight(s.text[:k.start], " "), ";"): // in a connection string
		return span{start, s.find(start, ";", s.lineEnd)}
	}
	return s.token(start, "")
}

// argument returns the value after a name and a space. In a message, or in the middle of a line, most names are no keys.
func (s *scanner) argument(k key, start int) span {
	isVariable := k.before == '$' || isUpper(k.word[0]) && (strings.ContainsAny(k.word, "_-") || k.word == "Authorization")
	switch rest := strings.TrimSpace(s.text[start:min(start+2, s.lineEnd)]); {
	case rest == "" || rest == "{" || k.before == '/':
	case k.isFlag():
		return s.flagValue(start, "")
	case slices.Contains(directives, k.word):
		return s.token(start, "")
	case !s.isFile:
	case k.start == s.firstWord.start:
		return span{start, s.endOfLines(start)}
	case isVariable, strings.HasSuffix(fold(k.word), "password"):
		return s.token(start, "")
	}
	return span{}
}

func (s *scanner) flagValue(start int, stops string) span {
	if strings.HasPrefix(strings.TrimLeft(s.text[start:], `"'`), "--") {
		return span{}
	}
	return s.token(start, stops)
}

// enterLine moves on to the line that holds an offset.
func (s *scanner) enterLine(offset int) {
	if s.lineStart <= offset && offset <= s.lineEnd {
		return
	}
	s.lineStart, s.lineEnd = strings.LastIndexByte(s.text[:offset], '\n')+1, s.endOfLine(offset)
	s.firstEquals = s.find(s.lineStart, "=", s.lineEnd)
	match := lead.FindStringSubmatchIndex(s.text[s.lineStart:s.lineEnd])
	s.firstWord = span{s.lineStart + match[2], s.lineStart + match[3]}
}
