name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  checks:
    name: Lints, window and browser tests, and packaging
    runs-on: ubuntu-24.04
    # Debian, since Ubuntu's Chromium is a snap.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: bash .ci/run

  build:
    name: Test and build on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, binary: shoal }
          - { system: macos, runner: macos-latest, binary: shoal }
          - { system: windows, runner: windows-latest, binary: shoal.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --workspace
      - run: cargo build --locked --release
      # An archive keeps the file executable, which an artifact alone does not.
      - run: bash .ci/archive target/release/${{ matrix.binary }} shoal-${{ matrix.system }}.tar.gz
      - uses: actions/upload-artifact@v6
        with:
          name: shoal-${{ matrix.system }}
          path: shoal-${{ matrix.system }}.tar.gz
