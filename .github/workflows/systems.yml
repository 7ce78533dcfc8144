# Runs the README's two commands on each system, from a fresh checkout.
name: Systems

on: [push, pull_request]

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-latest, make: make}
          - {system: macos-latest, make: make}
          - {system: windows-latest, make: py tasks.py}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      PY_PYTHON: "3.12" # or `py` would choose the newest Python on the machine
    steps:
      - name: Keep the line endings, since some tests compare bytes
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: ${{ matrix.make }} demo
      - run: ${{ matrix.make }} test
