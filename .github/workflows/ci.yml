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
    name: Lints, real-window tests and packaging
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: bash .ci/run

  build:
    name: Test and build on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-22.04, binary: shoal }
          - { system: macos, runner: macos-latest, binary: shoal }
          - { system: windows, runner: windows-latest, binary: shoal.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --workspace
      - run: cargo build --locked --release
      # An archive keeps the file executable, which an artifact alone does not.
      - run: >-
          tar -czf shoal-${{ matrix.system }}.tar.gz LICENSE-MIT LICENSE-APACHE
          -C crates/shoal-view/assets OFL.txt -C ../../../target/release ${{ matrix.binary }}
      - uses: actions/upload-artifact@v4
        with:
          name: shoal-${{ matrix.system }}
          path: shoal-${{ matrix.system }}.tar.gz
