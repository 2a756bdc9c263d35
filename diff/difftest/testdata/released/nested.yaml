- $type: difftest_test.wrapped
  $value:
    inner:
      $type: difftest_test.roundRobin
      $value: {}
- $type: difftest_test.wrapped
  $value:
    inner:
      $type: difftest_test.codeError
      $value: code 1
- $type: difftest_test.wrapped
  $value:
    inner:
      $type: difftest_test.leastConn
      $value: {}
