# Reductions, scans, sorts and histograms as people write them: see docs/driver-suites.md.
format: 1
suite: driver-shapes
timeout: 10
defaults: {type: int, op: sum, groups: 2}
assert: [{that: wg <= 256, because: some kernels have room for no more items}]

cases:
  - &reductions
    name: reductions
    source: ../../kernels/drivers/reductions.cl
    options: -DT=$type -DFOLD=${if(op == 'sum', 'SUM', op)} -DIDENTITY=($type)${if(op == 'sum', 0, 99)}
    matrix:
      shape: &reduction-shapes
        [neighbours, halves, unrolled, leaders, butterfly, tiles, two_trees, turns, checked]
      wg: [64]
      n: [5, 1000]
    include: [{shape: *reduction-shapes, type: float, op: min, wg: 21, n: 300}]
    buffers:
      in: {type: $type, count: n, fill: "${if(op == 'sum', 'small', 'random')}"}
      partials: {type: $type, count: groups}
    assert: [{that: "op == 'sum' || type == 'float'", because: 99 must be above every element}]
    steps:
      - kernel: $shape
        global: groups * wg
        local: wg
        args: [in, partials, {uint: n}, {local: $type, count: wg}]
    check: [reduce: {op: $op, input: in, partials: partials}]

  - &scans
    name: scans
    source: ../../kernels/drivers/scans.cl
    options: -DT=$type
    matrix:
      shape: &scan-shapes [doubling, ping_pong, two_sweeps, brent_kung, sklansky, carried, raking]
      wg: [21, 64]
      n: [21]
    include: [{shape: [carried, raking], wg: 64, n: 700}]
    assert:
      - {that: "n <= wg || shape == 'carried' || shape == 'raking'", because: a row must fit the group}
    buffers:
      in: {type: $type, layout: {length: n, slices: groups}, fill: small}
      out: {type: $type, layout: {length: n, slices: groups}}
    steps:
      - kernel: $shape
        global: groups * wg
        local: wg
        args: [in, out, {uint: n}, {local: $type, count: 2 * wg}]
    check: [scan: {op: sum, input: in, output: out}]

  - &sorts
    name: sorts
    source: ../../kernels/drivers/sorts.cl
    options: -DT=$type
    matrix:
      shape: &sort-shapes [bitonic, odd_even_merge, transposition, ranks, merges, splits, in_global]
      wg: [21, 64]
      n: [21]
    assert: [{that: n <= wg, because: a row must fit the group}]
    buffers:
      keys: {type: $type, layout: {length: n, slices: groups}, fill: {pattern: bits, bits: 8}}
    steps:
      - kernel: $shape
        global: groups * wg
        local: wg
        args: [keys, {uint: n}, {local: $type, count: 2 * wg}]
    check: [sort: {keys: keys}]

  - &histograms
    name: histograms
    source: ../../kernels/drivers/histograms.cl
    matrix:
      shape: &histogram-shapes
        [in_global, in_local, replicated, compare_and_swap, float_swap, packed, in_private]
      wg: [7, 64]
      n: [300]
    buffers:
      in: {type: uint, count: n, fill: random}
      counts: {type: uint, count: 16, fill: zero}
    steps: [{kernel: $shape, global: groups * wg, local: wg, args: [in, counts, {uint: n}]}]
    check: [histogram: {input: in, counts: counts, shift: 0}]

  - <<: *reductions
    name: more-reductions
    tier: full
    matrix: {shape: *reduction-shapes, type: [long, float], wg: &sizes [1, 2, 3, 32, 100, 256], n: [1, 3000]}
    include: [{shape: *reduction-shapes, type: float, op: min, wg: [8, 256], n: 1024}]

  - <<: *scans
    name: more-scans
    tier: full
    matrix: {shape: *scan-shapes, type: [long, float], wg: *sizes, n: [1, 3, 32, 100, 256]}
    include: [{shape: [carried, raking], type: float, wg: *sizes, n: 3000}]
    where: n <= wg || n == 3000

  - <<: *sorts
    name: more-sorts
    tier: full
    matrix: {shape: *sort-shapes, type: [ushort, long], wg: *sizes, n: [2, 3, 32, 100, 256]}
    where: n <= wg

  - <<: *histograms
    name: more-histograms
    tier: full
    matrix: {shape: *histogram-shapes, wg: *sizes, groups: [1, 9], n: [1, 5000]}
