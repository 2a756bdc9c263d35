package flat

import "strings"

// families lists the systemd keys that share a list or a value, by how their names start.
// The keys of one family keep their order.
var families = [][]string{
	{"Listen"},
	{"OnActiveSec", "OnBootSec", "OnCalendar", "OnStartupSec", "OnUnitActiveSec", "OnUnitInactiveSec"},
	{"PathChanged", "PathExists", "PathModified", "DirectoryNotEmpty"},
	{"Condition"},
	{"Assert"},
	{"TimeoutSec", "TimeoutStartSec", "TimeoutStopSec"},
	{"StartLimitInterval"},
	{"OnFailureIsolate", "OnFailureJobMode"},
	{"StandardInput"},
	{"BindPaths", "BindReadOnlyPaths"},
	{"LoadCredential", "SetCredential", "ImportCredential"},
	{"ReadWritePaths", "ReadWriteDirectories"},
	{"ReadOnlyPaths", "ReadOnlyDirectories"},
	{"InaccessiblePaths", "InaccessibleDirectories"},
	{"IOScheduling"},
	{"CPUScheduling"},
	{"IOReadBandwidthMax", "IOWriteBandwidthMax", "IOReadIOPSMax", "IOWriteIOPSMax"},
	{"BlockIOReadBandwidth", "BlockIOWriteBandwidth"},
}

// unitWideFamilies lists the keys, as iniKey returns them, that set one value from both [Unit] and [Service].
var unitWideFamilies = []string{"failureaction", "rebootargument", "startlimitaction", "startlimitburst", "startlimitinterval"}

// iniKey returns one name for all keys that some reader takes to be the same. It fails if line has no key.
func iniKey(line string) (key string, ok bool) {
	end := strings.IndexAny(line, "=:")
	if end <= 0 {
		return "", false
	}
	key = line[:end]
	for _, family := range families {
		for _, prefix := range family {
			if strings.HasPrefix(key, prefix) {
				return strings.ToLower(family[0]), true
			}
		}
	}
	key, _, _ = strings.Cut(key, "[") // PHP's a[]=
	key = strings.Trim(key, blanks+"\"'`+")
	return strings.ToLower(strings.ReplaceAll(key, "-", "_")), true // MySQL takes either
}

// isINIBarrier reports whether a key or a section may stand for others: a pattern or an include.
func isINIBarrier(name string) bool { return strings.ContainsAny(name, "*?") || isInclude(name) }

func isInclude(line string) bool {
	line = strings.TrimLeft(line, "!.%@")
	return len(line) >= len("include") && strings.EqualFold(line[:len("include")], "include")
}
