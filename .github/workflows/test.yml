name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - name: Install PostgreSQL and GnuPG
        run: |
          brew install postgresql@17 gnupg
          echo "$(brew --prefix postgresql@17)/bin" >> "$GITHUB_PATH"
      # Terraform 0.12 and 0.13 exist for Intel's processors only.
      - run: sudo softwareupdate --install-rosetta --agree-to-license
      - run: cargo test --workspace --locked --no-fail-fast

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - name: Use the runner's PostgreSQL
        run: echo "$PGBIN" >> "$GITHUB_PATH"
      - run: cargo test --workspace --locked --no-fail-fast

  cross:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - name: Allow the namespace in which one test changes nsswitch.conf
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/platforms run
