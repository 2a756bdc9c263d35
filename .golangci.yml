version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - forcetypeassert
    - gocritic
    - godoclint
    - misspell
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
  settings:
    exhaustive: {default-signifies-exhaustive: true}
    nolintlint: {require-explanation: true, require-specific: true}
  exclusions: # no presets: "comments" would hide missing doc comments
    rules: [{path: '_test\.go$', linters: [forcetypeassert]}]
formatters: {enable: [gofmt, goimports]}
issues: {max-issues-per-linter: 0, max-same-issues: 0}
run: {allow-parallel-runners: true}
