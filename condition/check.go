package condition

import (
	"fmt"
	"time"
)

// check is what is known about one check.
type check struct {
	outcome outcome // the one that counts, after thresholds
	reason  string  // if failed
	message string  // if failed or unsure
	text    string  // what message was made from, so that a repeat costs nothing

	// presumed marks an outcome restored from a condition that does not name its
	// check: any of them could have given the reason Progressing.
	presumed bool
	// restored marks a pass that was read from a condition, and not reported.
	restored bool

	down             bool // has failed, and not yet recovered
	failures, passes int  // in a row, up to their thresholds

	// pending describes a result that has not met its threshold, while there is no
	// reported outcome to show instead. pendingText is what it was made from.
	pending, pendingText string

	heard time.Time // of its latest result, if the Set has a StaleAfter
	stale bool      // it is unsure because that was too long ago
}

// record takes in a result of def's check n, which counts once it meets its threshold.
func (c *check) record(def *definition, n int, o outcome, reason, text string) {
	if !c.counts(def, o) {
		c.notePending(def, n, o, text)
		return
	}
	c.outcome, c.reason, c.presumed, c.restored, c.stale, c.pending = o, reason, false, false, false, ""
	if text != c.text {
		c.text, c.message = text, validMessage(text)
	}
}

// counts adds a result to those in a row, and reports whether they meet the threshold.
func (c *check) counts(def *definition, o outcome) bool {
	switch o {
	case passed:
		c.failures, c.passes = 0, min(c.passes+1, def.RecoverAfter)
		c.down = c.down && c.passes < def.RecoverAfter
		return !c.down
	case failed:
		c.failures, c.passes = min(c.failures+1, def.FailAfter), 0
		c.down = c.down || c.failures == def.FailAfter
		return c.down
	default:
		c.failures, c.passes = 0, 0
		return true
	}
}

// notePending keeps a check that has results from saying that it has none. The
// message holds no count, which would make each result a write.
func (c *check) notePending(def *definition, n int, o outcome, text string) {
	switch unheard := c.outcome == missing || c.stale || c.outcome == unsure && c.presumed; {
	case !unheard, c.pending != "" && text == c.pendingText:
	case o == passed:
		c.pendingText, c.pending = text, fmt.Sprintf("check %s of %s has passed, but not yet %d times in a row",
			def.Checks[n], def.Type, def.RecoverAfter)
	default:
		c.pendingText, c.pending = text, validMessage(fmt.Sprintf("check %s of %s has failed, but not yet %d times in a row: %s",
			def.Checks[n], def.Type, def.FailAfter, text))
	}
}

func restoredCheck(o outcome, reason, message string, presumed bool) check {
	return check{outcome: o, reason: reason, message: message, text: message, presumed: presumed, down: o == failed}
}
