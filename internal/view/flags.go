package view

import "github.com/steady/steady/internal/cmdline"

// IsCommandLine reports whether a Flags rule decides the order of the list n.
func (n *Node) IsCommandLine() bool { return n.rules.Effect().CommandLine }

// Words returns the entries of a command line as text. One that is no string is empty, and so no flag.
func Words(entries []Entry) []string {
	words := make([]string, len(entries))
	for i := range entries {
		words[i] = entries[i].Value.Text()
	}
	return words
}

// flagOrder returns the positions, in canonical order, of the words of a command line that are not ignored.
func (v *View) flagOrder(list *Node) []int {
	entries := v.Entries(list)
	order := cmdline.Sorted(Words(entries))
	for i, position := range order {
		order[i] = entries[position].Index
	}
	return order
}

// ArrangeLike returns the entries of a command line with its flags in the order of another's, as far as that means the same.
func ArrangeLike(entries, model []Entry) []Entry {
	arranged := make([]Entry, len(entries))
	for i, position := range cmdline.Like(Words(entries), Words(model)) {
		arranged[i] = entries[position]
	}
	return arranged
}
