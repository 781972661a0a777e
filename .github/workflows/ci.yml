name: CI

on:
  push:
    branches: [main]
  pull_request:
  # New library releases break a course without a commit.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the upgrade test starts from the first release
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v3
      - name: Unpin the linters
        if: github.event_name == 'schedule'
        run: sed -i '/^\[dependency-groups\]/,/^\]/s/==/>=/' pyproject.toml
      - run: bash .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m pip install uv
      - run: python -m uv run pytest -n auto --dist loadfile
