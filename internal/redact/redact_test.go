package redact_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/redact"
)

func TestNames(t *testing.T) {
	for name := range strings.FieldsSeq(`password DB_PASSWORD PGPASSWORD dbPassword --db-password api_token client.secret
		DB_PASS smtpPass MYSQL_PWD API_KEY apiKey AWS_SECRET_ACCESS_KEY PASSWORD_2 X-Auth-Token requirepass`) {
		assert.True(t, redact.IsSecretName(name), name)
	}
	for name := range strings.FieldsSeq(`PASSWORD_FILE secretName token_ttl server_tokens proxy_pass ProxyPass bypass
		key ssl_certificate_key imagePullSecrets`) {
		assert.False(t, redact.IsSecretName(name), name)
	}
}

// What stands between « and » is masked, and nothing else.
var texts = []string{
	// INI, Env, Properties and TOML
	"[db]\napi_token = «a b ; c»\nport = 1\n",
	"db password = «a b»\r\nport = 1\r\n",
	"password = «a»\n  «b»\n\n  «c»\nport = 1\n",
	"password =\nport = 1\n",
	"# password = «old»\nport = 1\n",
	"export API_TOKEN=«a#b»\nPORT=1\n",
	"API_TOKEN=«\"a»\n«b\"»\nPORT=1\n",
	"API_TOKEN=«a b»",
	"api_token «a b»\napi_token:«c»\nport 1\n",
	"users[0].password=«a \\»\n«b»\nport=1\n",
	"db\\ password=«a b»\n",
	"password = «'''»\n«a'b»\n«'''»\nport = 1\n",
	"db = { password = «\"a b\"», port = 1 }\n",
	"Environment=\"DB_PASSWORD=«a b»\" PORT=1\n",
	"\ufeffapi_token «a b»\n",
	"db password=«a b»\n",
	"passwords[0]=«a»\nTOKEN += «b»\n",
	"use_token = true\n",

	// YAML, JSON and XML
	"- password: «a b»\n  user: c\n",
	"token: «|»\n  «a»\n  «b»\nport: 1\n",
	"passwords:\n«- a»\n«- b»\nport: 1\n",
	"env:\n- name: DB_PASSWORD\n  value: «a»\n- name: PORT\n  value: b\n",
	"args:\n- --password\n- «a»\n- --port\n",
	"image: example.com/auth-token:1.2\n",
	`{"password":«"a\"b c"»,"token":«12»,"secret":true,"port":1}`,
	`[{"name":"DB_PASSWORD","value":«"a"»},{"name":"PORT","value":"b"}]`,
	`["--password", «"a"», "--port"]`,
	"{\n  \"secret\": «{»\n    «\"a\": 1»\n  },\n  \"port\": 1\n}\n",
	"{a: 1, password: «b}»",
	"<db><password>«a b»</password><port>1</port></db>",

	// Command lines
	"--db-password=«a b»",
	"--db-password=«a» --port=1",
	"serve --token «a» --port 1 --password=«'b c'» -Ddb.password=«d» file",
	"serve --ask-password --port 1",
	"serve --password \\\n  «a» --port 1\n",
	"env DB_PASSWORD=«a» serve",
	`curl -H "Authorization: «Bearer a»" example.com`,

	// Addresses
	"postgres://app:«a»@db:5432/shop",
	"redis://:«a@b»@cache,amqp://app:«c/d»@queue/e",
	"url = https://app:«a»@example.com/@me\n",
	"app:«a»@tcp(db:3306)/shop",
	"https://example.com/?token=«a»&page=1",
	"Data Source=db;Password=«a b»;Port=1",
	"host=db password=«a» port=1",
	"http://example.com:80/@me",
	"example.com/auth-token:1.2@sha256:00",

	// keepalived, HAProxy and nginx
	"authentication {\n    auth_type PASS\n    auth_pass «a»\n}\nstate MASTER\n",
	"authentication { auth_type PASS auth_pass «\"a b\"» }",
	"    stats auth admin:«a:b» # ours\n    stats uri /\n",
	"    stats auth \"admin:«a b\"»\n    stats auth admin:«'a b'»\n    stats auth admin",
	"    user a insecure-password «b\\ c» groups d\n    user e password «$6$f»\n",
	"    server auth-token 192.0.2.1:80\n",
	"location /reset-password {\n    proxy_pass http://shop;\n    proxy_set_header X-Api-Token «\"a b\";»\n}\n",
	"set $api_token «a;»\nserver_tokens off;\n",

	"-----BEGIN EC PRIVATE KEY-----\n«YQ==»\n-----END EC PRIVATE KEY-----\n",

	// Messages
	"cannot read secret: not found",
	"token expired",
	"the password is too short",
}

var marked = regexp.MustCompile("«[^»]*»")

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestText(t *testing.T) {
	for _, text := range texts {
		assert.Equal(t, marked.ReplaceAllString(text, "***"), redact.Text(unmarked(text)))
	}
}

// A diff takes its lines from the masked text, by their numbers in the original.
func FuzzTextKeepsLines(f *testing.F) {
	for _, text := range texts {
		f.Add(unmarked(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := redact.Text(text)
		require.Equal(t, strings.Count(text, "\n"), strings.Count(masked, "\n"))
		require.Equal(t, text == "" || text[len(text)-1] == '\n', masked == "" || masked[len(masked)-1] == '\n')
	})
}

func BenchmarkText(b *testing.B) {
	for _, unit := range []string{"listen 80;\n", "token ", "a token=\"", "<token>", "a --token ", "a://b:c/", " token: a\n", "; token=a"} {
		for _, size := range []struct {
			name string
			n    int
		}{{"10k", 10_000}, {"100k", 100_000}} {
			text := strings.Repeat(unit, size.n)
			b.Run(strings.TrimSpace(unit)+"/"+size.name, func(b *testing.B) {
				for b.Loop() {
					redact.Text(text)
				}
			})
		}
	}
}
