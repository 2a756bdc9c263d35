package linediff

import (
	"slices"
	"strings"
)

// namedBy gives the setting that tells apart blocks whose first lines are all alike.
var namedBy = map[string]string{
	"server": "server_name", // nginx
}

// enclosing names the blocks around a line, as in "http > server shop.test". They are the earlier lines that are
// indented less, and an INI section.
func enclosing(lines []string, at int) string {
	var blocks []string
	depth := indentation(lines[at])
	for i := at - 1; i >= 0; i-- {
		text := strings.TrimSpace(lines[i])
		if text == "" || text[0] == '#' {
			continue
		}
		section := lines[i][0] == '[' && text[len(text)-1] == ']'
		if own := indentation(lines[i]); own < depth || section {
			name := strings.TrimRight(text, " {:")
			if setting, ok := namedBy[name]; ok {
				name += valueOf(setting, lines[i+1:], own)
			}
			blocks, depth = append(blocks, name), own
			if own == 0 {
				break
			}
		}
	}
	slices.Reverse(blocks)
	return strings.Join(slices.DeleteFunc(blocks, func(name string) bool { return name == "" }), " > ")
}

// valueOf returns a space and the first value of a setting in the block that begins with body, or nothing.
func valueOf(setting string, body []string, depth int) string {
	for _, line := range body {
		if indentation(line) <= depth && strings.TrimSpace(line) != "" {
			break
		}
		if words := strings.Fields(line); len(words) > 1 && words[0] == setting {
			return " " + strings.TrimSuffix(words[1], ";")
		}
	}
	return ""
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
