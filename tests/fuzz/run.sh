#!/usr/bin/env bash
# Fuzzes each named parser, or all, for SECONDS. Finds and logs land in build-fuzz/PARSER.
# First: cmake --preset fuzz && cmake --build --preset fuzz
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:?usage: run.sh SECONDS [PARSER]...}
shift
(($#)) || set -- $(ls tests/fuzz/seeds)
status=0
for parser in "$@"; do
  work=build-fuzz/$parser
  mkdir -p "$work/corpus"
  PARSER=$parser build-fuzz/bin/overrun-fuzz -max_total_time="$seconds" -max_len=4096 -timeout=10 \
    -rss_limit_mb=2048 -artifact_prefix="$work/" "$work/corpus" "tests/fuzz/seeds/$parser" \
    2>"$work/log" || status=1
  echo "$parser: $(grep -E '^(Done|SUMMARY)' "$work/log" | tail -1)"
done
exit $status
