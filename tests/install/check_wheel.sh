#!/usr/bin/env bash
# Install the wheel into a clean environment, and run it in an empty folder with an empty cache.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
uv=$root/.venv/bin/uv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$uv" build --quiet --out-dir "$work/dist" "$root"
"$root/.venv/bin/python" -m venv "$work/env"
"$work/env/bin/python" -m pip install --quiet --no-compile --no-deps -c "$root/constraints.txt" torch
"$uv" pip install --quiet --python "$work/env/bin/python" -c "$root/constraints.txt" "$work"/dist/*.whl

mkdir "$work/empty"
cd "$work/empty"
export XDG_CACHE_HOME=$work/cache
"$work/env/bin/stock-news"
grep -qi simulated data/08_reporting/report.html

"$work/env/bin/stock-news" --write-conf
echo "output_dir: edited" >conf/local/parameters.yml
"$work/env/bin/stock-news" --pipelines ingestion
test -s edited/02_intermediate/prices.parquet
echo "The wheel works."
