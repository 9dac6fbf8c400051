# For the compiler's own repository: copy it to .github/workflows/, and set the repository variable
# TCE_GIT to the URL of tce's.
name: Nightly fuzzing

on:
  schedule:
    - cron: "17 0 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each run goes on from the last one's campaign.
concurrency: nightly-fuzzing

env:
  TCE_KOTLIN: .
  TCE_BASELINE: 2.4.20

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      # For a recent clang and Node.js 22.
      - uses: mamba-org/setup-micromamba@v2
      - name: Build the compiler
        run: ./gradlew -Pkotlin.native.enabled=true dist :kotlin-native:dist
      - name: Restore the campaign and the fetched compilers
        uses: actions/cache/restore@v4
        with:
          path: |
            tce-out
            ~/.cache/tce
          key: tce-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tce-
      - name: Install tce
        env:
          TCE_GIT: ${{ vars.TCE_GIT }}
        run: |
          git clone --depth 1 "$TCE_GIT" "$RUNNER_TEMP/tce"
          cargo install --locked --path "$RUNNER_TEMP/tce"
          "$RUNNER_TEMP/tce/scripts/install-tools"
      - run: tce setup
      # The rest of the job's six hours is for the build, and for trying findings on the baseline.
      - name: Fuzz
        run: tce fuzz --time 10800 --junit tce.xml
        timeout-minutes: 230
      # A finding fails the job, and the plain cache action saves nothing then.
      - name: Save the campaign
        if: always()
        uses: actions/cache/save@v4
        with:
          path: |
            tce-out
            ~/.cache/tce
          key: tce-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the report, the findings and the JUnit file
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: tce-report
          path: |
            tce.xml
            tce-out/report.html
            tce-out/stats.json
            tce-out/findings
