name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Python ${{ matrix.python }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install the tools that the runner lacks
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends espeak-ng ffmpeg prometheus \
            libreoffice-writer
      - name: Test the core
        run: CI='' make test
      - name: Lint
        run: make lint
      - name: Download the labelled data
        run: .venv-dev/bin/emplite-train download
      - name: Test everything
        # With CI set, a test fails for want of a tool or of data, and some data is not published.
        run: CI='' make test-all
        env:
          EMPLITE_TEST_WHEEL: "1"
