# Turns a tag such as v0.1.0 into a draft release, which a maintainer tries and then publishes.
# Untested: this has never run on GitHub. It passes actionlint, and scripts/package works on Debian 12.
# Offramp has never run on macOS or Windows, and their installers are not signed.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system with WebKitGTK 4.1, so that the package installs on Debian 12 too.
          - { system: ubuntu-22.04, name: linux-x86_64 }
          - { system: macos-15, name: macos-arm64, installer: dmg, suffix: dmg }
          - { system: windows-2025, name: windows-x86_64, installer: nsis, suffix: exe }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: mkdir release

      - name: Make the Debian package
        if: ${{ !matrix.installer }}
        run: cp "$(scripts/package)" release/

      - name: Make the window's installer
        if: ${{ matrix.installer }}
        env:
          INSTALLER: ${{ matrix.installer }}
          SUFFIX: ${{ matrix.suffix }}
        run: |
          npm ci && npm run build
          cargo build --locked --release --workspace
          python scripts/notices.py > target/third-party-licences.txt
          npx --yes @tauri-apps/cli@2.13 bundle --bundles "$INSTALLER" \
            --config '{"bundle": {"resources": {"../target/third-party-licences.txt": "third-party-licences.txt"}}}'
          cp target/release/bundle/"$INSTALLER"/*."$SUFFIX" release/

      - name: Check the version, and run the example
        run: |
          test "$(target/release/offramp --version)" = "offramp ${GITHUB_REF_NAME#v}"
          target/release/offramp list --example

      - name: Pack the command
        env:
          FOLDER: offramp-${{ github.ref_name }}-${{ matrix.name }}
          PROGRAM: offramp${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          mkdir "$FOLDER"
          cp -r "target/release/$PROGRAM" LICENSE README.md CHANGELOG.md docs "$FOLDER"
          python scripts/notices.py > "$FOLDER/third-party-licences.txt"
          tar -czf "release/$FOLDER.tar.gz" "$FOLDER"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: release/

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd release && sha256sum -- * > ../SHA256SUMS)
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { own = $2 == version; next } own' CHANGELOG.md > notes.md
          test -s notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md release/* SHA256SUMS
