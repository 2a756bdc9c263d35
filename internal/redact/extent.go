package redact

import "strings"

// find returns the offset of the next sought at or after start, or else limit.
func (s *scanner) find(start int, sought string, limit int) int {
	if i := strings.Index(s.text[start:limit], sought); i >= 0 {
		return start + i
	}
	return limit
}

// endOfLine returns the offset of the next line end.
func (s *scanner) endOfLine(start int) int {
	return start + len(strings.TrimRight(s.text[start:s.find(start, "\n", len(s.text))], "\r"))
}

// token returns a word as a shell reads it. It ends at white space or one of stops, unless that is quoted or escaped.
func (s *scanner) token(start int, stops string) span {
	i := start
	for ; i < len(s.text) && s.text[i] > ' ' && strings.IndexByte(stops, s.text[i]) < 0; i++ {
		switch c := s.text[i]; {
		case c == '\\':
			i++
		case i == start && (c == '"' || c == '\''):
			quote := string(c)
			if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.text[i:], triple) {
				quote = triple
			}
			i = s.closingQuote(i+len(quote), quote) + len(quote) - 1
		}
	}
	return span{start, min(i, len(s.text))}
}

// closingQuote returns the offset of the next quote that is not escaped, or else the end of the text.
func (s *scanner) closingQuote(start int, quote string) int {
	for i := start; i < len(s.text); i++ {
		if strings.HasPrefix(s.text[i:], quote) {
			return i
		}
		if s.text[i] == '\\' {
			i++
		}
	}
	return len(s.text)
}

// endOfLines returns the end of a line, or of the last line to which a quote or a backslash carries it on.
func (s *scanner) endOfLines(start int) int {
	end := s.endOfLine(s.token(start, "").end)
	for strings.HasSuffix(s.text[start:end], `\`) && end < len(s.text) {
		end = s.endOfLine(min(s.find(end, "\n", len(s.text))+1, len(s.text)))
	}
	return end
}

// endOfEntry is like endOfLines, but also takes in what is indented below the key, as in INI and YAML.
func (s *scanner) endOfEntry(start int) int {
	end, depth := s.endOfLines(start), s.firstWord.start-s.lineStart
	mayHaveItems := start == end // YAML's items need no indentation
	next := min(s.find(end, "\n", len(s.text))+1, len(s.text))
	for line := range strings.Lines(s.text[next:]) {
		content := strings.TrimLeft(line, " \t")
		switch indent := len(line) - len(content); {
		case strings.TrimSpace(content) == "":
		case indent > depth, indent == depth && mayHaveItems && strings.HasPrefix(content, "- "):
			end = next + len(line)
		default:
			return end
		}
		next += len(line)
	}
	return end
}
