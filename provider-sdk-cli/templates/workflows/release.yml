name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Linux and Windows binaries are static, so they run wherever Terraform does.
          - { os: ubuntu-24.04, targets: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, targets: aarch64-unknown-linux-musl }
          - { os: macos-latest, targets: aarch64-apple-darwin x86_64-apple-darwin }
          - { os: windows-latest, targets: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CC_aarch64_unknown_linux_musl: musl-gcc
      CC_x86_64_unknown_linux_musl: musl-gcc
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Install cargo provider
        run: |
          @INSTALL@
      - name: Package
        env:
          TARGETS: ${{ matrix.targets }}
        run: |
          read -ra targets <<< "$TARGETS"
          rustup target add "${targets[@]}"
          cargo provider package --locked --out dist "${targets[@]/#/--target=}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.zip
            dist/*_manifest.json

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - name: Install cargo provider
        run: |
          @INSTALL@
      - uses: actions/download-artifact@v5
        with:
          path: artifacts
      - name: Gather the builds, which must have the tag's version
        run: |
          mkdir dist
          for file in artifacts/*/*_"${GITHUB_REF_NAME#v}"_*; do cp "$file" dist; done
      - name: Sign
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
        run: |
          gpg --batch --import <<< "$GPG_PRIVATE_KEY"
          key=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" { print $10; exit }')
          cargo provider package --no-build --out dist --sign "$key"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes --verify-tag
