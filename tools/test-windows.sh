#!/usr/bin/env bash
# Runs the tests that apply to Windows, with a Windows Python under Wine. Arguments go to pytest.
# It needs micromamba, and installs Wine with apt if that is missing.
set -euo pipefail
work="$PWD/build/windows"
command -v micromamba >/dev/null || { echo "install micromamba, which fetches Python for Windows" >&2; exit 2; }
if ! command -v wine >/dev/null; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq && $sudo apt-get install -qq -y --no-install-recommends wine wine64
fi
[ -e "$work/python/python.exe" ] ||
    micromamba create -q -y -p "$work/python" --platform win-64 --override-channels -c conda-forge python=3.11

cp "$work/python/python.exe" "$work/python/python3.exe"  # which a released league's bot names

rm -rf "$work/dist"
AVINAS_PURE=1 uv build -q --out-dir "$work/dist"
# Later versions of NumPy and jsonschema call functions that Wine 8 lacks.
uv pip install -q --python-platform windows --python-version 3.11 --reinstall-package avinas --compile-bytecode \
    --target "$work/python/Lib/site-packages" "$(echo "$work"/dist/*.whl)[rl]" \
    numpy==1.26.4 'jsonschema<4.18' hypothesis pandas pexpect pytest pytest-xdist
# Wine 8 can lose an empty message on a pipe, which is how Python's process pool wakes itself.
sed -i 's/send_bytes(b"")/send_bytes(b".")/' "$work/python/Lib/concurrent/futures/process.py"

export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LANG=C.UTF-8
export WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
# Wine's services must start first, or they hold the pipe open. Python needs pipes, not files.
mkdir -p "$WINEPREFIX"
wineserver -p60 </dev/null >/dev/null 2>&1 || true
wine cmd /c exit </dev/null >/dev/null 2>&1
: | wine "$work/python/python.exe" -P -m pytest -q -p no:cacheprovider -n 2 --dist worksteal "$@" 2>&1 | cat
