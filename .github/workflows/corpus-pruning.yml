name: Corpus pruning

on:
  schedule:
    - cron: "17 12 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: corpus

jobs:
  prune:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: rust
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: prune
          # The target stops compiling after 45 minutes, and keeps the entries that it has not reached.
          fuzz-seconds: 3600
