package view

// TakeNoShortcuts makes v judge every value by its nodes.
func (v *View) TakeNoShortcuts() { v.plodding = true }
