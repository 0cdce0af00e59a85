name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: cargo test --locked

  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - name: Install cargo provider
        run: |
          @INSTALL@
      - name: Check that the registry's pages are current
        if: hashFiles('docs/index.md') != ''
        run: cargo provider docs --locked --check
      - name: Check for breaking changes
        if: hashFiles('provider-schema.json') != ''
        run: cargo provider diff --locked
