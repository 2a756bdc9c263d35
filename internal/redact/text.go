package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Text masks the secrets in a text of any format. Every line stays where it is, and keeps its indentation.
func Text(text string) string {
	return Inline(maskSpans(text, append(namedValues(text), submatches(privateKey, "PRIVATE KEY", text)...)))
}

// Inline masks only the passwords in URLs. It is for paths and notes, in which a name is not followed by its value.
func Inline(text string) string {
	spans := slices.DeleteFunc(submatches(urlPassword, "://", text), func(s span) bool {
		return portAndPath.MatchString(text[s.start:s.end])
	})
	return maskSpans(text, append(spans, submatches(dsnPassword, "@", text)...))
}

var (
	// A password may hold an @ or a /, where nobody has escaped it.
	urlPassword = regexp.MustCompile(`://[^\s/:"]*:([^\s/"]*|[^\s@"]*)@`)
	portAndPath = regexp.MustCompile(`^\d+[/,?]`) // as in http://host:80/@me
	dsnPassword = regexp.MustCompile(`\w:([^\s"]+)@(?:tcp|unix)\(`)
	privateKey  = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END|$)`)
)

// A span is text[start:end].
type span struct{ start, end int }

// submatches returns the first group of each match. Looking for a hint, which every match holds, is far quicker.
func submatches(pattern *regexp.Regexp, hint, text string) (spans []span) {
	if !strings.Contains(text, hint) {
		return nil
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{match[2], match[3]})
	}
	return spans
}

// maskSpans puts a mask on each line of each span.
func maskSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start = max(s.start, done); s.start >= s.end {
			continue
		}
		out.WriteString(text[done:s.start])
		for line := range strings.Lines(text[s.start:s.end]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, Mask, 1)
			}
			out.WriteString(line)
		}
		done = s.end
	}
	return out.String() + text[done:]
}
