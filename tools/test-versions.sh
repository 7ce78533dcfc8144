#!/usr/bin/env bash
# Runs the tests from an unpacked sdist twice: on the oldest Python with the lowest versions that
# pyproject.toml allows, and on the newest Python with the latest. Arguments go to pytest.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
uv build -q --sdist --out-dir "$work"

test_with() (
    set -e
    echo "Python $1, with the $2 versions"
    mkdir "$work/$2" && cd "$work/$2"
    tar -xf ../*.tar.gz --strip-components 1
    uv venv -q --seed --python "$1"
    uv pip compile -q --resolution "$2" --no-deps --extra dask --extra rl --no-header --no-annotate \
        pyproject.toml | tee versions.txt | paste -sd ' '
    uv pip install -q --compile-bytecode --constraint versions.txt -e ".[test-all]"
    .venv/bin/pytest -q -n auto --maxprocesses 4 --dist worksteal "${@:3}"
)

set +e  # so that one run shows what fails on each
test_with "${PYTHONS%% *}" lowest-direct "$@"
oldest=$?
test_with "${PYTHONS##* }" highest "$@"
exit $((oldest || $?))
