package config

import "github.com/steady/steady/normalize/config/internal/tree"

// JSON returns the tree of a JSON text: map[string]any, []any, string, [encoding/json.Number], bool and nil.
//
// It drops white space, escapes and the order of members, also of two whose names differ only in case. Numbers keep
// their spelling. A text that is a lone string gives that string in quotes, as canonical text.
//
// What such a tree cannot say is told by members whose names start with "!":
//
//	{"a": 1, "a": 2}  {"a": {"!occurrence 1": 1, "!occurrence 2": 2}}
//	"\ud800"          {"!escaped": "\\ud800"}, as for all that is not Unicode
//	{"!a": 1}         {"!!a": 1}
func JSON(text string) (any, error) { return read("json", tree.MaxBytes, tree.JSON, text) }

// YAML returns the tree of a YAML stream, in the form that [JSON] uses.
//
// It expands aliases, and drops comments, styles, quotes around ordinary strings, CRLF, a byte order mark and the order
// of keys. Members whose names start with "!" keep what readers disagree on:
//
//	a: yes         {"a": {"!unquoted": "yes"}}, and likewise 0644, a time, :info, ~ or nothing
//	on: push       {"on": "push", "!unquoted on": true}
//	a: !Ref b      {"a": {"!tag": "!Ref", "!value": "b"}}
//	---            "!document 2", beside the keys of the first
//	<<: [*p, *q]   "<<": {"!merge 1": …, "!merge 2": …}, and "!before <<" names the keys above it
//	{yes: a, 1: b} "!order" lists the keys, since a reader may take two for one
//	? [a]: b       "!key 1" and "!value 1", for a key that is a collection or has a tag
//	%YAML 1.1      "!version"
//	               {"!empty": true}, for a text without a document
//	#cloud-config  "!header"; a list gains a last item with it
//
// A header is the first lines of a text, if they tell a program what the text is: cloud-init's #cloud-config, #include,
// ## template: and their kin, #!/bin/sh, Salt's #!jinja, #%RAML, ytt's #@, Ansible's #jinja2:, Hydra's # @package and
// BuildKit's # syntax=. A byte order mark before a header counts, since it hides the header from such a program.
func YAML(text string) (any, error) { return read("yaml", tree.MaxBytes, tree.YAML, text) }

// TOML returns the tree of a TOML 1.0 or 1.1 text, in the form that [JSON] uses.
//
// It drops comments, a byte order mark, CRLF between lines, the order of keys and tables, and the way in which a table,
// a string or a number is written. An integer differs from a float, and an empty table from none. Arrays keep their
// order, also those of tables. A date or a time keeps its offset and digits, as in {"!time": "2026-01-02"}, and infinity
// is {"!float": "+inf"}.
func TOML(text string) (any, error) { return read("toml", tree.MaxBytes, tree.TOML, text) }
