package plugin

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/internal/textfile"
)

// The defaults of node-problem-detector.
const (
	defaultInterval    = 30 * time.Second
	defaultTimeout     = 5 * time.Second
	defaultMaxOutput   = 80
	defaultConcurrency = 3
)

const (
	maxConfigSize = 1 << 20
	maxListLength = 1000
	// maxMessage is what Kubernetes allows in a condition's message.
	maxMessage = 32 * 1024
)

// config is a valid configuration with its defaults filled in.
type config struct {
	source            string
	interval, timeout time.Duration
	maxOutput         int
	concurrency       int
	updateMessages    bool
	skipInitialStatus bool
	conditions        []condition.Definition
	rules             []rule
	warnings          []string
}

type rule struct {
	condition         int // position in config.conditions, or temporary
	reason            string
	path              string
	args              []string
	interval, timeout time.Duration
}

// temporary is the condition of a rule that has none.
const temporary = -1

func readConfig(src io.Reader) (config, error) {
	if src == nil {
		return config{}, errors.New("the reader is nil")
	}
	data, err := io.ReadAll(io.LimitReader(src, maxConfigSize+1))
	if err != nil {
		return config{}, fmt.Errorf("read the configuration: %w", err)
	}
	if len(data) > maxConfigSize {
		return config{}, fmt.Errorf("the configuration is larger than the limit of %d bytes", maxConfigSize)
	}
	if data, err = textfile.Decode(data); err != nil {
		return config{}, err
	}
	var r reader
	root, err := r.document(data)
	if err != nil {
		return config{}, err
	}
	var c config
	c.read(root)
	c.warnings = r.warnings
	return c, r.err
}

func (c *config) read(o *object) {
	if name := o.text("plugin"); name != "custom" {
		o.failf("plugin", `want "custom", got %.80q`, name)
	}
	c.source = o.text("source")
	o.flag("metricsReporting") // Known, but metrics are the caller's business.
	c.readSettings(o.object("pluginConfig", o.take("pluginConfig")))

	conditions := o.objects("conditions")
	for _, item := range conditions {
		c.readCondition(item)
	}
	for _, item := range o.objects("rules") {
		c.readRule(item)
	}
	o.done()

	if len(c.rules) == 0 {
		o.warnf("rules", "there are none, so nothing is checked")
	}
	for i, item := range conditions {
		if d := &c.conditions[i]; len(d.Checks) == 0 {
			o.warnf(item.path, "no permanent rule names %q, so it is never checked", d.Type)
			d.Checks = idleChecks(d.Reason)
		}
	}
}

func (c *config) readSettings(o *object) {
	c.interval = o.duration("invoke_interval", defaultInterval)
	c.timeout = o.duration("timeout", defaultTimeout)
	c.maxOutput = o.count("max_output_length", 0, defaultMaxOutput)
	if c.maxOutput > maxMessage {
		o.warnf(o.key("max_output_length"), "Kubernetes allows only %d bytes, so messages are cut there", maxMessage)
		c.maxOutput = maxMessage
	}
	c.concurrency = o.count("concurrency", 1, defaultConcurrency)
	c.updateMessages = o.flag("enable_message_change_based_condition_update")
	c.skipInitialStatus = o.flag("skip_initial_status")
	o.done()
}

func (c *config) readCondition(o *object) {
	d := condition.Definition{
		Type:          o.required("type"),
		Reason:        o.required("reason"),
		Message:       o.text("message"),
		Problem:       true,
		AssumeHealthy: true,
		KeepMessage:   !c.updateMessages,
	}
	d.UnknownReason = d.Reason
	o.done()

	vet(o, "type", condition.Definition{Type: d.Type, Reason: "Healthy", Checks: []string{"Failed"}})
	vet(o, "reason", condition.Definition{Type: d.Type, Reason: d.Reason, Checks: idleChecks(d.Reason)})
	if c.conditionIndex(d.Type) >= 0 {
		o.failf(o.key("type"), "%q is listed twice", d.Type)
	}
	c.conditions = append(c.conditions, d)
}

func (c *config) readRule(o *object) {
	kind, conditionType := o.required("type"), o.text("condition")
	r := rule{
		condition: temporary,
		reason:    o.required("reason"),
		path:      o.required("path"),
		args:      o.texts("args"),
		interval:  o.duration("invoke_interval", c.interval),
		timeout:   o.duration("timeout", c.timeout),
	}
	o.done()

	if r.timeout > c.timeout {
		o.failf(o.key("timeout"), "%v is longer than pluginConfig.timeout, %v", r.timeout, c.timeout)
	}
	if strings.ContainsFunc(r.path, func(c rune) bool { return c < ' ' }) {
		o.failf(o.key("path"), `%.80q holds a control character; write each backslash as \\`, r.path)
	}
	switch kind {
	case "permanent":
		r.condition = c.addCheck(o, conditionType, r.reason)
	case "temporary":
		if conditionType != "" {
			o.warnf(o.key("condition"), "ignored, since the rule is temporary")
		}
	default:
		o.failf(o.key("type"), `want "permanent" or "temporary", got %.80q`, kind)
	}
	c.rules = append(c.rules, r)
}

// addCheck gives a condition the check for a rule's reason, and returns the
// condition's position.
func (c *config) addCheck(o *object, conditionType, reason string) int {
	i := c.conditionIndex(conditionType)
	if i < 0 {
		o.failf(o.key("condition"), "a permanent rule must name a type listed under conditions, got %.80q", conditionType)
		return temporary
	}
	d := &c.conditions[i]
	if reason == d.Reason {
		o.failf(o.key("reason"), "%.80q is also the reason when %s is healthy; give the rule one that names the problem", reason, d.Type)
	}
	vet(o, "reason", condition.Definition{Type: d.Type, Reason: d.Reason, UnknownReason: d.Reason, Checks: []string{reason}})
	if !slices.Contains(d.Checks, reason) {
		d.Checks = append(d.Checks, reason)
	}
	return i
}

func (c *config) conditionIndex(conditionType string) int {
	return slices.IndexFunc(c.conditions, func(d condition.Definition) bool { return d.Type == conditionType })
}

// vet lets Define judge d, in which only the value of one key is in doubt, and
// lays the cause of any error at that key.
func vet(o *object, name string, d condition.Definition) {
	if _, err := condition.Define(d); err != nil {
		o.failf(o.key(name), "%w", errors.Unwrap(err))
	}
}

// idleChecks stands in for the checks of a condition that has no rule. Nothing
// fails them.
func idleChecks(healthyReason string) []string {
	if healthyReason == "Idle" {
		return []string{"Unused"}
	}
	return []string{"Idle"}
}
