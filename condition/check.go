package condition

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
}

// record takes in a result, which counts once it meets its threshold.
func (c *check) record(def *definition, o outcome, reason, text string) {
	switch o {
	case passed:
		c.failures, c.passes = 0, min(c.passes+1, def.RecoverAfter)
		if c.down && c.passes < def.RecoverAfter {
			return
		}
		c.down = false
	case failed:
		c.failures, c.passes = min(c.failures+1, def.FailAfter), 0
		if !c.down && c.failures < def.FailAfter {
			return
		}
		c.down = true
	default:
		c.failures, c.passes = 0, 0
	}
	c.outcome, c.reason, c.presumed, c.restored = o, reason, false, false
	if text != c.text {
		c.text, c.message = text, validMessage(text)
	}
}

func restoredCheck(o outcome, reason, message string, presumed bool) check {
	return check{outcome: o, reason: reason, message: message, text: message, presumed: presumed, down: o == failed}
}
