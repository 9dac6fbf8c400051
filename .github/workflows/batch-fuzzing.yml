name: Batch fuzzing

on:
  schedule:
    - cron: "17 0 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

# Pruning and fuzzing each replace the stored corpus.
concurrency: corpus

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    # The build, four hours of fuzzing, and the half hour that the merge after it may take.
    timeout-minutes: 360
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
          mode: batch
          fuzz-seconds: 14400
          # Or the job would pass after a broken set-up, and after a finding that is slow to repeat.
          report-unreproducible-crashes: true
          # The campaign has reduced its artifact, so `minimize-crashes` would add nothing.
