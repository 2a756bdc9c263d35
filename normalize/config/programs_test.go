package config_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A program is a real server.
type program struct {
	name      string
	args      []string                 // to check a file, before its name; the working directory is the file's
	serveArgs []string                 // the same, to serve it from one process in the foreground
	wrappers  []string                 // "@" stands for a text; the first that the program accepts is used
	safe      func(text string) bool   // whether the check of a text leaves the machine alone
	localize  func(text string) string // fits a text to this machine
}

var programs = []program{
	{
		name:      "nginx",
		args:      []string{"-t", "-q", "-p", ".", "-e", "stderr", "-g", "pid nginx.pid; error_log stderr;", "-c"},
		serveArgs: []string{"-p", ".", "-e", "stderr", "-g", "daemon off; master_process off; pid nginx.pid; error_log stderr;", "-c"},
		wrappers: []string{
			nginxModules + "@",
			nginxModules + "events {} http { server { listen 127.0.0.1:19400; @\n} }",
			nginxModules + "events {} http { @\n}",
			nginxModules + "events {} stream { @\n}",
		},
		// The check binds each server's address, so that must be on loopback.
		safe: func(text string) bool {
			return strings.Count(text, "listen ") == strings.Count(text, "listen 127.0.0.1:") &&
				strings.Count(text, "listen ") >= strings.Count(text, "server {")
		},
		localize: func(text string) string {
			// Where nginx takes the upstream shop for a host, an empty label makes the lookup fail without a query.
			return httpBlock.ReplaceAllString(shop.ReplaceAllString(text, "$0..invalid"), "$0 include paths.conf;")
		},
	},
	{
		name:     "keepalived",
		args:     []string{"--config-test", "--use-file"},
		wrappers: []string{"@"},
		safe:     func(text string) bool { return !strings.Contains(text, "use_vmac") },
		localize: func(text string) string { return strings.ReplaceAll(text, "eth0", someInterface()) },
	},
	{
		name:      "haproxy",
		args:      []string{"-c", "-q", "-f"},
		serveArgs: []string{"-db", "-f"},
		wrappers:  []string{"@", "listen wrapper\n bind 127.0.0.1:19400\n@"},
		safe:      func(string) bool { return true },
		localize:  func(text string) string { return text },
	},
}

// nginxModules loads what Debian has installed, such as stream and Lua.
const nginxModules = "include modules.conf;\n"

// nginxPaths, put in each httpBlock, keeps the check out of the system's directories.
const nginxPaths = `access_log off; client_body_temp_path tmp; proxy_temp_path tmp;
	fastcgi_temp_path tmp; scgi_temp_path tmp; uwsgi_temp_path tmp;`

var (
	httpBlock = regexp.MustCompile(`\bhttp\s*\{`)
	shop      = regexp.MustCompile(`(?i)(upstream |://|_pass )shop\b`)
)

// someInterface returns a name that keepalived can look up. It refuses the loopback interface.
func someInterface() string {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		if addresses, _ := i.Addrs(); i.Flags&net.FlagLoopback == 0 && len(addresses) > 0 {
			return i.Name
		}
	}
	return "eth0"
}

// require skips the test if the program is missing, or under CI fails it.
func (p program) require(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath(p.name); err != nil {
		require.Empty(t, os.Getenv("CI"), "%s must be installed when CI is set", p.name)
		t.Skipf("%s is not on PATH; install it to check texts against it", p.name)
	}
}

// accepts runs the program's own check on a text, and returns what it printed.
func (p program) accepts(t *testing.T, dir, text string) (bool, string) {
	t.Helper()
	file := filepath.Join(dir, "main.conf")
	require.NoError(t, os.WriteFile(file, []byte(p.localize(text)), 0o600))
	cmd := exec.CommandContext(t.Context(), p.name, append(slices.Clone(p.args), file)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		require.ErrorAs(t, err, new(*exec.ExitError))
	}
	return err == nil, string(out)
}

// workDir returns a directory with the files that the texts include.
func workDir(t *testing.T) string {
	t.Helper()
	files := map[string]string{
		"empty.conf": "", "one.conf": "location ~ / { return 200 one; }", "two.conf": "location ~ ^/ { return 200 two; }",
		"html/one.txt": "one", "html/two.txt": "two", "method.conf": "ip_hash;",
		"modules.conf": "", "paths.conf": nginxPaths,
	}
	for _, module := range []string{"ndk_http_module", "ngx_http_lua_module", "ngx_stream_module"} {
		path := "/usr/lib/nginx/modules/" + module + ".so"
		if _, err := os.Stat(path); err == nil {
			files["modules.conf"] += "load_module " + path + ";\n"
		}
	}
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "html"), 0o700))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

// This checks the samples, and when CI is set every text that the tests know.
func TestProgramsAcceptCanonicalText(t *testing.T) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			p.require(t)
			t.Parallel()
			dir := workDir(t)
			ok, out := p.accepts(t, dir, strings.Replace(p.wrappers[0], "@", sample(t, p.name), 1))
			require.True(t, ok, "the sample must be valid, or this test shows nothing:\n%s", out)

			all := []string{sample(t, p.name)}
			if os.Getenv("CI") != "" { // the programs start slowly
				all = texts(t, p.name)
			}
			slices.Sort(all)
			accepted := 0
			for _, text := range slices.Compact(all) {
				if p.safe(text) && p.check(t, dir, text) {
					accepted++
				}
			}
			t.Logf("%s accepted %d texts", p.name, accepted)
		})
	}
}

// check requires that a text which the program accepts parses, and that its canonical text is accepted too.
func (p program) check(t *testing.T, dir, text string) (accepted bool) {
	t.Helper()
	for _, wrapper := range p.wrappers {
		if ok, _ := p.accepts(t, dir, strings.Replace(wrapper, "@", text, 1)); !ok {
			continue
		}
		canonical := read(t, p.name, text).(string)
		ok, out := p.accepts(t, dir, strings.Replace(wrapper, "@", canonical, 1))
		assert.True(t, ok, "original:\n%s\ncanonical:\n%s\n%s", text, canonical, out)
		return true
	}
	return false
}
