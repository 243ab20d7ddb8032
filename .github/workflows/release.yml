name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    name: Build for ${{ matrix.kind }}
    strategy:
      matrix:
        include:
          - { kind: windows, runner: windows-latest }
          - { kind: macos, runner: macos-latest }
          # A program needs at least the glibc that it was built with, and Debian 11's is older than Ubuntu 22.04's.
          - { kind: linux, runner: ubuntu-24.04, container: "rust:1.95-bullseye" }
          - { kind: linux-server, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
      - run: packaging/notes "$GITHUB_REF_NAME"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: matrix.kind == 'windows'
        run: |
          choco install nsis --yes --no-progress
          cargo build --locked --release --package shoal-cli --package shoal-launcher
          PATH="$PATH:/c/Program Files (x86)/NSIS" packaging/package windows target/release downloads
      - if: matrix.kind == 'macos'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir both
          lipo -create target/*-apple-darwin/release/shoal -output both/shoal
          packaging/package macos both downloads
      - if: matrix.kind == 'linux'
        run: |
          cargo build --locked --release
          packaging/package linux target/release downloads
      - if: matrix.kind == 'linux-server'
        env:
          RUSTFLAGS: -Ctarget-feature=+crt-static
        run: |
          cargo build --locked --release --no-default-features --features server --target x86_64-unknown-linux-gnu
          packaging/package linux-server target/x86_64-unknown-linux-gnu/release downloads
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.kind }}
          path: downloads/*

  publish:
    needs: [checks, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v6
        with:
          path: downloads
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd downloads && sha256sum shoal-* >SHA256SUMS)
          packaging/notes "$GITHUB_REF_NAME" >notes.md
          gh release create "$GITHUB_REF_NAME" downloads/* --title "Shoal ${GITHUB_REF_NAME#v}" --notes-file notes.md --verify-tag
