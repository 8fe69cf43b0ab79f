name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, ubuntu-24.04, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: Swatinem/rust-cache@v2
      - name: Test the window's pages in the runner's Chrome
        shell: bash
        run: |
          case $RUNNER_OS in
            Linux) chrome=$(command -v google-chrome) ;;
            macOS) chrome='/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' ;;
            Windows) chrome='C:\Program Files\Google\Chrome\Application\chrome.exe' ;;
          esac
          echo "CHROMIUM=$chrome" >> "$GITHUB_ENV"
      - run: cargo xtask test
