name: Checks

on:
  push:
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    env:
      LIFTLAB_WHEELS: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  laptops:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows-latest, python: "3.11"}
          - {os: macos-latest, python: "3.13"}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          path: My Class é
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The browser tests run on Linux.
      - run: python workbook.py test --ignore tests/browser
        working-directory: My Class é
