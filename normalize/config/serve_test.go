package config_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The real program confirms each recorded pair, as far as its "checked" field says: by serving both texts, or else by
// its check of them. Without CI, only the pairs whose order once was wrongly free are run.
func TestProgramsConfirmPairs(t *testing.T) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			p.require(t)
			t.Parallel()
			dir := workDir(t)
			for _, pair := range recordedPairs(t) {
				if pair.Format == p.name && (os.Getenv("CI") != "" || pair.Mended) {
					t.Run(pair.Name, func(t *testing.T) { p.confirm(t, dir, pair) })
				}
			}
		})
	}
}

func (p program) confirm(t *testing.T, dir string, pair pair) {
	t.Helper()
	if strings.Contains(pair.Checked, "served on loopback") {
		a, b := p.serve(t, dir, pair.A), p.serve(t, dir, pair.B)
		if strings.Contains(strings.ReplaceAll(pair.A, "_", ""), "leastconn") { // its shares depend on timing
			a, b = slices.Compact(a), slices.Compact(b)
		}
		assert.Equal(t, pair.Same, slices.Equal(a, b), "a: %q\nb: %q", a, b)
		return
	}
	a, b := p.acceptsWrapped(t, dir, pair.A), p.acceptsWrapped(t, dir, pair.B)
	switch {
	case pair.Error:
		assert.Equal(t, []bool{false, true}, []bool{a, b}, "only b is valid")
	case strings.Contains(pair.Checked, "accepted a, rejected b"):
		assert.Equal(t, []bool{true, false, false}, []bool{a, b, pair.Same}, "only a is valid, so they differ")
	case strings.Contains(pair.Checked, "complained differently"):
		_, outA := p.accepts(t, dir, pair.A)
		_, outB := p.accepts(t, dir, pair.B)
		assert.NotEqual(t, lineNumbers.ReplaceAllString(outA, ""), lineNumbers.ReplaceAllString(outB, ""))
		assert.False(t, pair.Same)
	default:
		assert.Equal(t, []bool{true, true}, []bool{a, b}, "both are valid")
	}
}

var lineNumbers = regexp.MustCompile(`Line \d+`)

func (p program) acceptsWrapped(t *testing.T, dir, text string) bool {
	t.Helper()
	return slices.ContainsFunc(p.wrappers, func(wrapper string) bool {
		ok, _ := p.accepts(t, dir, strings.Replace(wrapper, "@", text, 1))
		return ok
	})
}

// In the served pairs, a port that ends in 0x is the program's own, and one that ends in 1x is a backend's.
var (
	anyAddress = regexp.MustCompile(`[\w.]+:\d{4,5}`)
	ownPort    = regexp.MustCompile(`^127\.0\.0\.1:1940\d$`)
	stubPort   = regexp.MustCompile(`^127\.0\.0\.1:1941\d$`)
)

// serve runs the program on a text, with each address replaced by one of this test's, and returns its answers.
func (p program) serve(t *testing.T, dir, text string) []string {
	t.Helper()
	actual := map[string]string{}
	text = anyAddress.ReplaceAllStringFunc(text, func(address string) string {
		if actual[address] == "" {
			actual[address] = standIn(t, address)
		}
		return actual[address]
	})
	file := filepath.Join(dir, "main.conf")
	require.NoError(t, os.WriteFile(file, []byte(p.localize(strings.Replace(p.wrappers[0], "@", text, 1))), 0o600))
	var output strings.Builder
	cmd := exec.CommandContext(t.Context(), p.name, append(slices.Clone(p.serveArgs), file)...)
	cmd.Dir, cmd.Stderr = dir, &output
	require.NoError(t, cmd.Start())
	defer func() {
		_ = cmd.Process.Kill()
		if _ = cmd.Wait(); t.Failed() {
			t.Log(output.String())
		}
	}()

	front := actual["127.0.0.1:19400"]
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", front)
		return err == nil && conn.Close() == nil
	}, 20*time.Second, 5*time.Millisecond)
	return answers(t, front)
}

// standIn returns a free address for the program to listen on, or that of a backend which tells who it is.
func standIn(t *testing.T, address string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s got %q %q", address, r.Header["X-One"], r.Header["X-Two"])
	}))
	t.Cleanup(server.Close)
	if !stubPort.MatchString(address) {
		require.Regexp(t, ownPort, address)
		server.Close()
	}
	return server.Listener.Addr().String()
}

// probes are a host and a path each. Together they reach every location, map key and server name of the pairs.
var probes = []string{
	"other.example/", "a.example/", "b.example/", "a.example/a", "a.example/a/", "a.example/a/b", "a.example/ab",
	"a.example/ok", "a.example/img/a.png", "a.example/?k=a", "a.example/?k=b", "a.example/?k=ab",
	"a.example/?k=a.example.com",
}

// answers returns the responses to each probe in sorted order, so that only the shares of the backends count.
func answers(t *testing.T, address string) []string {
	t.Helper()
	const repeats = 12 // whole rounds, if the weights add up to 2, 3, 4 or 6
	transport := new(http.Transport)
	defer transport.CloseIdleConnections()
	var all []string
	for _, probe := range probes {
		host, path, _ := strings.Cut(probe, "/")
		for range repeats {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+"/"+path, nil)
			require.NoError(t, err)
			request.Host, request.Close = host, true
			response, err := transport.RoundTrip(request)
			require.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			all = append(all, fmt.Sprint(probe, response.StatusCode, response.Header["X-One"], response.Header["X-Two"], string(body)))
		}
	}
	slices.Sort(all)
	return all
}
