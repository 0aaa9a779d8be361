#!/usr/bin/env bash
# Installs the last commit as users would, outside the checkout: from a packed tarball and from a
# git URL. It needs the package registry, so it is no part of `npm test`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export UNIFI_CLOUD_API_URL=http://127.0.0.1:9

lts=$root/.cache/node-lts/bin
if [[ ! -x $lts/node ]]; then
  echo "There is no Node LTS in $lts. docs/contributing.md says how to install it." >&2
  exit 1
fi

install() {
  npm install --global --install-links --prefix "$scratch/$1" --no-audit --no-fund --loglevel=error "$2"
}

# prints TEXT COMMAND...: the command must succeed, and print the text.
prints() {
  local output
  output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
  printf '%s\n' "$output" "\`${*:2}\` failed, or did not print \"$1\", on Node $(node --version)." >&2
  return 1
}

# converse TEXT REPLY OPENING COMMAND...: types OPENING, waits for the command to print TEXT, types
# REPLY, and ends the input.
converse() {
  local transcript
  transcript=$(mktemp -p "$scratch")
  {
    printf '%s' "$3"
    for _ in {1..600}; do grep -q "$1" "$transcript" && break || sleep 0.1; done
    printf '%s' "$2"
  } | timeout 90 "${@:4}" | tee "$transcript"
}

complete_fleet() {
  unifi autocomplete bash >/dev/null
  bash -c '
    eval "$(unifi autocomplete script bash)"
    COMP_WORDS=(unifi fleet hea) COMP_CWORD=2 COMP_LINE="unifi fleet hea" COMP_POINT=15
    $(complete -p unifi | grep -o "_unifi\w*") unifi hea fleet
    echo "${COMPREPLY[*]}"'
}

INITIALIZE='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"check","version":"1"}}}'
CTRL_Q=$'\x11'

# Each step loads a different part of the bundle, or of the packages that are left out of it.
exercise() (
  home=$(mktemp -d -p "$scratch")
  export PATH=$scratch/$1/bin:$PATH HOME=$home TERM=xterm
  export UNIFI_DATA_DIR=$home/data UNIFI_CONFIG_DIR=$home/config UNIFI_CACHE_DIR=$home/cache
  prints 'fleet health' unifi --help
  prints health complete_fleet
  prints degraded unifi fleet health --demo
  prints '"verified"' unifi wifi update Staff -c harbour-dental --set enabled=false -y --json --demo
  prints serverInfo converse serverInfo '' "$INITIALIZE"$'\n' unifi mcp serve --demo
  prints degraded converse degraded "$CTRL_Q" '' \
    script -qec 'stty rows 24 cols 80; unifi dashboard --demo' /dev/null
  echo "The install from $1 runs on Node $(node --version)."
)

# A tarball has the code cache of the Node that packed it, which another Node must do without.
from_tarball() {
  install tarball "$scratch"/*.tgz
  exercise tarball
  PATH=$lts:$PATH exercise tarball
}

# An install from git builds the bundle, so this has the LTS's own code cache.
from_git() {
  export PATH=$lts:$PATH
  install git "git+file://$root"
  exercise git
}

(cd "$root" && npm pack --pack-destination "$scratch" --loglevel=error >/dev/null)
cd "$scratch"
from_tarball &
tarball=$!
from_git &
git=$!
failed=0
wait "$tarball" || failed=1
wait "$git" || failed=1
exit "$failed"
