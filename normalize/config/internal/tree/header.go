package tree

import (
	"regexp"
	"strings"

	"github.com/steady/steady/normalize/config/internal/source"
)

// headerLines are the comments by which a text tells a program what it is. They count only at its start.
var headerLines = []string{
	`#cloud-(config|boothook)\S*(\s.*)?`, // cloud-init, which takes any letter case
	`#include(-once)?(\s+\S+://.*)?`,
	`#(part-handler|upstart-job|ps1|ps1_sysnative|ps1_x86)`,
	`##\s*template:.*`,
	`#(kairos|node)-config`,    // Kairos
	`#!(\s*/.*|\w+(\s*\|.*)?)`, // an interpreter, or Salt's renderers
	`#%RAML\s.*`,
	`#@(\s.*|\w+/.*)`,      // ytt
	`#jinja2:.*`,           // Ansible's templates
	`#\s*@package\s.*`,     // Hydra
	`#\s*syntax\s*=\s*\S+`, // BuildKit
}

var headerLine = regexp.MustCompile(`(?i)^(` + strings.Join(headerLines, "|") + `)$`)

// header returns the lines at the start of a text that say what it is, such as #cloud-config.
// A byte order mark before them is kept, since cloud-init and the kernel then do not see them.
func header(text string) string {
	body := strings.TrimPrefix(text, source.BOM)
	var lines []string
	for line := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); headerLine.MatchString(line) {
			lines = append(lines, line)
		} else if line != "" {
			break
		}
	}
	if lines == nil {
		return ""
	}
	return text[:len(text)-len(body)] + strings.Join(lines, "\n")
}

// withHeader adds a header to a tree, in which every path still leads where it did.
func withHeader(tree any, header string) any {
	const marker = "!header"
	if header == "" {
		return tree
	}
	if items, isList := tree.([]any); isList {
		return append(items, object{marker: header})
	}
	out := markable(tree, "!value")
	out[marker] = header
	return out
}
