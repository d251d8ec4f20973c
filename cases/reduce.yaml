# The reduce contract: see docs/contracts.md.
format: 1
suite: reduce
source: ../kernels/reduce/reduce.cl
audit: false

defaults: {type: float, groups: 3, wg: 32, at: 0}

let:
  # Input in which losing any element, or counting one twice, is likely to change the result.
  pattern: if(op == 'sum', 'small', 'random')
  any_size: 0

assert:
  - {that: any_size || is_pow2(wg), because: the group size must be a power of two}

buffers:
  in: {type: $type, count: n, fill: {pattern: $pattern, at: at}}
  partials: {type: $type, count: groups}

steps:
  - kernel: reduce_$op
    global: groups * wg
    local: wg
    args: [{ulong: n}, in, partials, {local: $type, count: wg}]

check:
  - reduce: {op: $op, input: in, partials: partials}

cases:
  - name: lengths
    matrix: {op: &ops [sum, min, max], n: 1..70, wg: [4, 32]}
    audit: wg == 4 && (n == 1 || n == 5 || n == 12 || n == 13 || n == 70)

  - name: powers
    matrix:
      op: *ops
      n: {from: 128, to: 1 << 17, times: 2, around: 1}
      wg: [64]
      groups: [2, 7]

  # Groups below, at and above the sizes of warps and wavefronts, full and partly filled.
  - name: group-sizes
    matrix:
      op: *ops
      wg: {from: 1, to: 1024, times: 2}
      groups: [1, 2, 5]
      share: [few, exact, more, many]
    let:
      n: if(share == 'few', wg / 2 + 1, wg * groups * if(share == 'many', 9, 1) + (share != 'exact'))
    audit: groups == 2 && (share == 'more' || share == 'few' && wg <= 128)

  - name: group-counts
    matrix: {op: *ops, groups: [64, 257, 1000], wg: [1, 16], n: [1, 300, 20000]}
    include:
      - {op: *ops, groups: 65537, wg: 1, n: 140000}

  # The one element that matters, at each place in turn.
  - &extremes
    name: extremes
    matrix: {op: [min, max], n: 45, wg: 8, groups: 2, at: 0..44}
    include:
      - {op: [min, max], n: 700, wg: 128, groups: 2, at: [0, 31, 32, 63, 64, 127, 128, 255, 256, 699]}
      - {op: [min, max], n: 70000, wg: 256, groups: 4, at: [1023, 1024, 65535, 65536, 69999]}
    let: {pattern: "if(op == 'min', 'dip', 'peak')"}

  # With `ones`, these show that every element is counted exactly once: see docs/evidence.md.
  - name: counted-once
    matrix:
      n: [70, 600]
      wg: [8, 128]
      pattern: [one-bit]
      at: 0..24
    include:
      - {n: [70, 600], wg: [8, 128], pattern: ones}
    where: at * 24 < n
    defaults: {op: sum, groups: 2}

  - name: identities
    matrix:
      op: [min, max]
      pattern: &limits [all-highest, all-lowest, all-max, all-min, negative, positive, zero]
      n: [1, 33, 96, 1000]
    audit: n == 33 && pattern == 'negative'

  - name: special-values
    matrix:
      op: [min, max]
      pattern: [limits, infinities, both-zeros, denormal, wide, adjacent, sorted, descending, all-equal]
      n: [2, 50, 1000]

  - name: sums
    matrix:
      pattern: [random, positive, negative, zero, both-zeros, all-equal, few-distinct, sorted, denormal]
      n: [1, 2, 3, 50, 1000]
    include:
      - {pattern: ones, n: [257, 65537, 1000000]}
    # `sorted` itself adds up to nearly 0, which rounding could explain.
    buffers:
      in: {type: $type, count: n, fill: "${if(pattern == 'sorted', 'index', pattern)}"}
    defaults: {op: sum}

  - name: any-group-size
    property: any-group-size
    own-options: -DANY_GROUP_SIZE
    matrix:
      op: *ops
      wg: [3, 5, 6, 7, 12, 31, 33, 48, 63, 65, 96, 100, 255, 1000]
      fills: [1, 4]
    let: {any_size: 1, n: wg * groups * fills - 1}
    audit: fills == 1 && op == 'sum' && wg <= 100

  - name: empty
    variant: true
    matrix: {op: *ops, n: 0}
    audit: true

  - &types
    name: types
    variant: true
    options: -DT=$type -DANY_GROUP_SIZE
    let: {any_size: 1}
    matrix:
      type: [int, uint, long, ulong, double]
      op: *ops
      pattern: [small, random, limits, all-highest, all-lowest, negative, zero]
      n: [1, 100, 5000]
    exclude:
      - {type: double, op: sum, pattern: limits}
    defaults: {wg: 24}
    audit: n == 100 && pattern == 'small' && op == 'sum'

  - name: cpu-form
    variant: true
    options: -DCPU_FORM
    matrix: {op: *ops, n: [0..9, 63, 64, 65, 100000], groups: [1, 4, 7]}
    defaults: {wg: 1}
    audit: n == 9

  # Where the groups divide the length, each partial is that of its own chunk.
  - name: cpu-chunks
    variant: true
    options: -DCPU_FORM
    matrix: {op: *ops, groups: [1, 2, 7], chunk: [1, 5]}
    defaults: {wg: 1}
    let: {n: groups * chunk}
    check:
      - reduce: {op: $op, input: {buffer: in, slices: groups}, result: partials}

  - <<: *types
    name: cpu-form-types
    tier: full
    options: -DT=$type -DCPU_FORM
    defaults: {wg: 1}

  - <<: *extremes
    name: extremes-everywhere
    tier: full
    matrix: {op: [min, max], n: 1100, wg: 256, groups: 2, at: 0..1099}
    include:
      - {op: [min, max], n: (1 << 24) + 9, wg: 256, groups: 64, at: [1 << 24, (1 << 24) + 8]}

  # Sums of `small` stay exact in float up to here.
  - name: large
    tier: full
    matrix:
      op: *ops
      n: {from: 1 << 18, to: 1 << 22, times: 2, around: 1}
      wg: [256, 1024]
      groups: [128]
    include:
      - {op: sum, n: 1 << 24, wg: 256, groups: 64, pattern: ones}

  - name: past-32-bits
    tier: soak
    matrix: {op: max, n: (1 << 32) + 100, at: [(1 << 31) + 1, (1 << 32) + 99], pattern: peak}
    defaults: {wg: 256, groups: 2048}
