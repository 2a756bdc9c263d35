// Package config reads configuration text, so that it is compared by meaning.
//
// The functions are formats for a Text rule, or like [Set] make one:
//
//	normalize.Text(`data["nginx.conf"]`, config.Nginx)
//
// [JSON], [YAML] and [TOML] return a tree of plain JSON values, which the paths of other rules reach into. The others return
// canonical text as a string: without comments, in one layout, and sorted where order is known to mean nothing.
// Whatever is not known to be meaningless is kept, so unknown directives stay in their order. Except under
// [Keeping], canonical text is its own canonical text.
// It is for comparing: write the original.
//
// Most formats drop comments and needless quotes. If some matter to you, as a digest that forces a reload does, wrap
// the format in [Keeping].
//
// [Objects] is not a format. It reads Kubernetes manifests as kubectl does.
//
// All functions take whole files and fragments, read no other file, and are safe for concurrent use. Sorting never drops
// a repeat, except in [Certificates], and never moves anything out of its block.
//
// The formats read UTF-8. A byte order mark is an error in nginx, keepalived, HAProxy and JSON, whose readers refuse it.
// [YAML] and [TOML] drop it, and the others keep it: [PEM] and [Certificates] only right before a block, which Go then skips.
//
// # Errors
//
// An error gives the line and the cause, and mostly the column. It never quotes the text, which may be a secret.
//
// # Limits
//
// A text and its canonical text may each have 128 MiB and 4,000,000 lines; a JSON, YAML or TOML text may have 8 MiB.
// Blocks and collections may nest 200 deep. A YAML text may have 1,000,000 keys and items, counted by their
// punctuation. Its aliases may add 16 MiB in all, where a value counts as its length and 16 bytes more, and its %TAG
// lines may have 256 bytes in all. A [Set] may have 4,000,000 items, and [Keeping] as many matches.
// Past a limit the result is an error.
package config
