# Runs the quick tier on PoCL, audits it on the virtual GPU and under Oclgrind, and merges the
# results. Take out the last of these if the runner's release has no Oclgrind.
# To use it, copy it to .github/workflows/.
name: clvet

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  vet:
    name: ${{ matrix.way }} ${{ matrix.shard }}/3
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        way: [run, virtual, oclgrind]
        shard: [1, 2, 3]
    env:
      WAY: ${{ matrix.way }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          source ci/packages.sh
          install_missing "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}"
          cmake --preset default
          cmake --build --preset default --target clvet -j "$(nproc)"
      - name: Vet
        run: |
          words=(audit --engine "$WAY")
          [[ $WAY != run ]] || words=(run --device pocl)
          build/clvet "${words[@]}" --shard "$SHARD/3" --waivers known --results "$WAY-$SHARD.jsonl"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.way }}-${{ matrix.shard }}
          path: '*.jsonl'

  report:
    needs: vet
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          merge-multiple: true
      # This fails if a shard is missing or unfinished, as well as if a case failed.
      - name: Merge
        run: |
          source ci/packages.sh
          install_missing python3-jinja2
          status=0
          PYTHONPATH=reports /usr/bin/python3 -m clvet_reports report ./*.jsonl \
            --html report.html --sarif report.sarif --markdown summary.md || status=$?
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('report.sarif') != '' }}
        with:
          sarif_file: report.sarif
          category: clvet
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
