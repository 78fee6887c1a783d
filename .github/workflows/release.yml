# Builds and tests every package. A tag such as v0.2.0 also puts them into a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        python: [cp311, cp312, cp313, cp314, cp315]
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      # pyproject.toml says how each wheel is tested.
      - run: pipx run cibuildwheel==4.3.5 --output-dir dist
        env:
          CIBW_BUILD: ${{ matrix.python }}-*
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.python }}-${{ matrix.runner }}
          path: dist/*.whl

  standalone-vsix:
    needs: wheel
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # The VSIX holds this Python. conda-forge's runs on much older systems than the runner's own.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: bundled
          create-args: python=3.11
      - uses: actions/download-artifact@v5
        with:
          name: wheel-cp311-${{ matrix.runner }}
          path: dist
      - run: npm ci --ignore-scripts
        working-directory: editors/vscode
      - run: scripts/package_wheel_for_vscode dist/*.whl
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: vsix-${{ matrix.runner }}
          path: editors/vscode/*.vsix

  universal:
    runs-on: ubuntu-24.04
    env:
      TD_LSP_PURE_PYTHON: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # pip takes this pure wheel where no compiled one fits.
      - run: pipx run build==1.6.1 --outdir dist
      - run: make vsix && cp editors/vscode/td-lsp.vsix dist
      - uses: actions/upload-artifact@v4
        with:
          name: universal
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: [wheel, standalone-vsix, universal]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: The tag names the version that was built
        run: test -e "dist/td_lsp-${GITHUB_REF_NAME#v}.tar.gz"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
