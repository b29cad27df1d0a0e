# unit hit the 600 s limit in 4 of 4 runs on node, up to 2020-03-04. Expect
# about 636 s (598 to 677 s).
set_tests_properties([=[unit]=] PROPERTIES
  TIMEOUT "900")
