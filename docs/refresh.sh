#!/usr/bin/env bash
# Makes the manual's output and pictures again, with the programs in build/bin or in $OVERRUN_BIN.
#   refresh.sh              rewrites every page, and the pictures (needs xvfb, xdotool, imagemagick, chromium)
#   refresh.sh print PAGE   prints one page as it would be
# Each page starts in an empty home folder with a copy of solver/. In its `console` blocks, the
# lines that start with `$ ` are run, and what they print takes the place of the rest.
set -euo pipefail
docs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=${OVERRUN_BIN:-$docs/../build/bin}:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export COLUMNS=116 LINES=30
export XDG_RUNTIME_DIR=$scratch
unset XDG_DATA_HOME XDG_CONFIG_HOME

new_home() {
  HOME=$(mktemp -d -p "$scratch")
  cp -r "$docs/solver" "$HOME"
  cd "$HOME"
}

# A table fits already, and fold would count the bytes of its ellipses.
fold_notes() {
  local line
  while IFS= read -r line; do
    if [[ $line == *…* ]]; then printf '%s\n' "$line"; else fold -s -w "$COLUMNS" <<<"$line"; fi
  done | sed 's/ *$//'
}

# ctest is expected to fail at times, and --fail-on ends with 3.
run_shown_command() {
  local status=0
  bash -c "$1" </dev/null >"$scratch/output" 2>&1 || status=$?
  sed "s|$HOME|~|g" "$scratch/output" | fold_notes
  [[ $status == 0 || $status == 3 || $1 == ctest* ]] || { echo "failed: $1" >&2; cat "$scratch/output" >&2; exit 1; }
}

print_page() {
  local line in_block=
  new_home
  while IFS= read -r line; do
    [[ $line == '```' ]] && in_block=
    [[ -z $in_block || $line == '$ '* ]] && printf '%s\n' "$line"
    [[ -n $in_block && $line == '$ '* ]] && run_shown_command "${line#'$ '}"
    if [[ $line == '```console' ]]; then in_block=yes; fi
  done <"$1"
}

photograph_window() {
  overrun-gui --sample &
  local program=$! window page
  window=$(xdotool search --sync --onlyvisible --name Overrun | head -1)
  xdotool windowsize "$window" 1440 860 windowmove "$window" 0 0 windowfocus "$window" mousemove 1430 5
  for page in 1:overview 2:timeouts 3:failures 6:compare 8:changes; do
    sleep 3
    xdotool key "ctrl+${page%:*}"
    sleep 3
    import -window "$window" -strip +dither -colors 255 "PNG8:$docs/pictures/${page#*:}.png"
  done
  kill "$program"
  wait "$program" || true
}

photograph_report() {
  overrun --sample report --project Trilinos --build '*ride-gnu-debug*' --output report.html 2>/dev/null
  chromium --headless --no-sandbox --disable-background-networking --hide-scrollbars \
    --window-size=1200,1500 --screenshot=report.png "file://$PWD/report.html" 2>/dev/null
  convert report.png -strip +dither -colors 255 "PNG8:$docs/pictures/report.png"
}

case ${1:-} in
  print) print_page "$(realpath "$2")" ;;
  window) new_home && photograph_window ;;
  *)
    for page in "$docs"/../README.md "$docs"/*.md; do
      print_page "$page" >"$scratch/page"
      cp "$scratch/page" "$page"
    done
    xvfb-run -a -s '-screen 0 1440x860x24' "$docs/refresh.sh" window
    photograph_report
    ;;
esac
