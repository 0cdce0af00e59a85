name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust's targets and cargo-zigbuild
        run: |
          rustup update stable --no-self-update
          rustup target add x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnu \
            x86_64-unknown-linux-musl aarch64-unknown-linux-musl arm-unknown-linux-musleabihf
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install 'cargo-zigbuild==0.24.*' 'ziglang==0.15.*'
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - name: Install cargo provider
        run: |
          @INSTALL@
      # For a further platform, add its target above and a flag such as `--platform freebsd_amd64`.
      - run: cargo provider package --locked --all-platforms --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: |
            dist/*.zip
            dist/*_manifest.json

  # A job of its own, so that no build script runs beside the signing key.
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
          name: dist
          path: artifacts
      - name: Gather the builds, which must have the tag's version
        run: |
          mkdir dist
          for file in artifacts/*_"${GITHUB_REF_NAME#v}"_*; do cp "$file" dist; done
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
