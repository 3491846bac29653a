name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # As root on Debian, .ci/run installs the system packages and the other Node.js builds that it needs.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v6
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: [22, 24, 26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - name: Download the addons
        run: node bin/cna-run.js setup
      # The exit status is 1 on a runner that has no OpenGL driver.
      - name: Report the display and the OpenGL drivers
        run: node bin/cna-run.js doctor
        continue-on-error: true
      - name: Open windows, draw and read the pixels back
        run: node --import tsx --test test/install/smoke.test.ts
        env:
          CNA_TEST_SMOKE: "1"
      - name: Run the headless tests
        if: ${{ !cancelled() }}
        run: npm test
