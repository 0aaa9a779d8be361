#!/usr/bin/env bash
# Installs the last commit as users would, outside the checkout: from a packed tarball and from a
# git URL. It needs the package registry, so it is no part of `npm test`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export UNIFI_CLOUD_API_URL=http://127.0.0.1:9

check() {
  export UNIFI_DATA_DIR=$scratch/$1-data UNIFI_CONFIG_DIR=$scratch/$1-config UNIFI_CACHE_DIR=$scratch/$1-cache
  npm install --global --install-links --prefix "$scratch/$1" --no-audit --no-fund --loglevel=error "$2"
  "$scratch/$1/bin/unifi" fleet health --demo | grep --count degraded
  echo "The install from $1 runs."
}

(cd "$root" && npm pack --pack-destination "$scratch" --loglevel=error >/dev/null)
cd "$scratch"
check tarball "$scratch"/*.tgz &
tarball=$!
check git "git+file://$root" &
git=$!
failed=0
wait "$tarball" || failed=1
wait "$git" || failed=1
exit "$failed"
