package order

// Links finds lanes for statements that may depend on others in several ways, each named by a key.
// Statements that share a key, directly or through others, get one lane. The zero value is ready.
type Links struct {
	owner map[string]int // key → a member that has it
	sets  []member
}

// A member is a node of a union-find forest. The lane of its place is the least key known to it.
type member struct {
	place  *Place
	parent int
}

// Add puts a statement in a group, and links it by its keys, of which there must be at least one.
func (l *Links) Add(s Statement, group Group, keys ...string) {
	if l.owner == nil {
		l.owner = map[string]int{}
	}
	self, place := len(l.sets), s.place()
	*place = Place{Group: group, Lane: keys[0]}
	l.sets = append(l.sets, member{place, self})
	for _, key := range keys {
		place.Lane = min(place.Lane, key)
		other, ok := l.owner[key]
		if !ok {
			l.owner[key] = self
			continue
		}
		root := &l.sets[l.root(other)]
		root.parent = self
		place.Lane = min(place.Lane, root.place.Lane)
	}
}

// Resolve gives each statement its lane: the least key of those linked to it, whatever their order.
func (l *Links) Resolve() {
	for i, m := range l.sets {
		m.place.Lane = l.sets[l.root(i)].place.Lane
	}
}

func (l *Links) root(i int) int {
	for l.sets[i].parent != i {
		l.sets[i].parent = l.sets[l.sets[i].parent].parent
		i = l.sets[i].parent
	}
	return i
}
