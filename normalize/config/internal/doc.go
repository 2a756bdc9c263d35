// Package internal holds no code. The packages below it parse the formats of package config, and this comment says
// how to extend them.
//
// # Adding a directive
//
// What a released function returns feeds Hash, and a new hash restarts the pods that carry it. So a released function
// never sorts more. New knowledge comes as a new function, which users choose in their Text rules.
//
// The knowledge is in tables:
//
//   - an nginx setting, block or upstream directive: kinds, scopes or evenUpstream in nginx/rules.go
//   - a keepalived list or scheduler: lists or evenSchedulers in keepalived/rules.go
//   - an HAProxy algorithm, rule or section: methods, ruleKeywords or sectionKeywords in haproxy/rules.go
//   - systemd keys that share a list, and its old names: families in flat/inirules.go, and renamed in flat/inialias.go
//   - a first line that says what a YAML text is: headerLines in tree/header.go
//
// To add a row:
//
//  1. Show, from the program's source or by running it, that the order means nothing.
//  2. Put the row in a second table that extends the released one, and let the parser take its table as an argument.
//  3. Export a function that uses the second table, such as NginxV2, and test it as a new format. Until it is
//     released, further rows go straight into its table.
//  4. In ../testdata/rules, add a case for what is ignored, and one for the nearest thing that is not.
//  5. Run go test ./normalize/config -update, which records the hashes of the new cases.
//
// # Adding a format
//
// A new format changes no hash, since no existing rule names it. Parse the text into statements that embed order.Place,
// give a place only to those that may move, and call order.Sort. Then list the function in the tests' formats, give it a
// golden sample, rule cases, a fuzz target and an example, and run the tests with -update.
//
// # Keeping hashes
//
// TestHashesNeverChange fails when the hash of a test text differs from its record in ../testdata/hashes.txt, to which
// -update only adds. TestReleasedTablesNeverChange fails when a released table of directives gains or loses a row.
//
// The one reason to change a record is that two texts of different meaning had one hash. Mend that as narrowly as you
// can, delete the records that it changes, run -update, and list the construct in CHANGELOG.md.
//
// A text that does not parse has a hash too. If a format learns to read it, keep that hash with hashed.Restrict.
//
// # Checking against the programs
//
// CI=1 go test ./normalize/config also runs the real nginx, keepalived and haproxy. Without CI, these tests take a few
// texts each, and skip a program that is not installed.
//
// TestProgramsAcceptCanonicalText requires that a program's check mode accepts the canonical form of every test text
// whose original it accepts. TestProgramsConfirmPairs confirms each pair in ../testdata/pairs.jsonl as far as its
// "checked" field says: served on loopback, the two texts answer alike exactly if they are equal; or the check tells
// them apart; or it only accepts both, and the verdict is model-labelled. keepalived is only checked, never run.
package internal
