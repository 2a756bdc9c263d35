errs:
  - $type: difftest_test.codeError
    $value: code 1
  - $type: difftest_test.codeError
    $value: code 2
  - $type: '*errors.errorString'
    $value: down
groups:
  a: []
hook: func()
month: 5
picker:
  $type: '*difftest_test.roundRobin'
  $value: {}
ratio: +Inf
raw: dGV4dA==
timeout: 1m0s
