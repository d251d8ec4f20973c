# The radix contract: see docs/contracts.md. Each stage gets the tables that the stages before it
# should have left, so a failure names the kernel at fault.
format: 1
suite: radix
source: ../kernels/radix/radix.cl
audit: false

defaults: {type: uint, order: ascending, pattern: random, payload: index}

let:
  bits: 32
  blocks: cdiv(n, 512)
  mask: int32(15 << shift)

buffers:
  src: {type: $type, count: n, fill: $pattern}
  src_v: {type: uint, count: n, fill: $payload}
  dst: {type: $type, count: n}
  dst_v: {type: uint, count: n}
  scan: {type: int, count: blocks * 16}
  local_scan: {type: int, count: blocks * 16 * 64}
  bin_offsets: {type: int, count: 16}

steps:
  - for: {var: shift, from: 0, while: shift < bits, next: shift + 4}
    steps:
      - &hist
        kernel: radix_hist
        global: blocks * 64
        local: 64
        args: [{buffer: src, as: int}, src_v, scan, local_scan, {int: mask}, {int: shift}, {int: n}]
      - &glob_scan
        {kernel: radix_glob_scan, global: 16 * 256, local: 256, args: [scan, bin_offsets, {int: blocks}]}
      - &scan_bins {kernel: excl_scan_bins, global: 64, local: 64, args: [bin_offsets]}
      - &remap
        kernel: remap
        global: blocks * 64
        local: 64
        args:
          [{buffer: src, as: int}, src_v, {buffer: dst, as: int}, dst_v, local_scan, scan,
           bin_offsets, {int: mask}, {int: shift}, {int: n}]
      - swap: [src, dst]
      - swap: [src_v, dst_v]

check:
  - sort: {keys: src, values: src_v, stable: true, order: $order}

cases:
  - name: hist
    matrix:
      n: &lengths [1..70, {from: 128, to: 4096, times: 2, around: 1}, 504, 505, 520, 521, 1535, 1537]
      shift: [0, 28]
    include: &digits
      - n: [9, 512, 1100]
        shift: {from: 0, to: 28, step: 4}
        pattern: [random, all-equal, few-distinct, limits, negative, sorted, all-max, zero]
      - {n: [65537, 131585], shift: 12, pattern: [random, all-equal]}
    steps: [*hist]
    check:
      - equals:
          output: scan
          expected: {digit-table: counts, keys: src, shift: shift, bits: 4, block: 512}
      - equals:
          output: local_scan
          expected: &item_counts
            {digit-table: item-counts, keys: src, shift: shift, bits: 4, block: 512, items: 64}
    audit: &audited shift == 28 && pattern == 'random' && (n == 1 || n == 9 || n == 257 || n == 512 || n == 1100)

  - &glob_scan_cases
    name: glob-scan
    matrix:
      blocks: [1..70, {from: 128, to: 4096, times: 2, around: 1}, 431, 600, 767, 768, 769]
      counts: [some]
    include:
      - {blocks: [1, 2, 129, 257, 513, 5000], counts: [none, full]}
      - {blocks: 65537, counts: some}
    buffers:
      # A digit's count in a block is at most 512, and all 16 together are too.
      scan:
        type: int
        layout: {slices: 16, slice-stride: 1, length: blocks, stride: 16}
        fill: {pattern: bits, bits: "if(counts == 'none', 0, if(counts == 'some', 5, 9))"}
    steps: [*glob_scan]
    check:
      - scan: {op: sum, input: scan, exclusive: true}
      - reduce: {op: sum, input: scan, result: bin_offsets}
    audit: counts == 'some' && (blocks == 3 || blocks == 600)

  - name: scan-bins
    matrix: {width: [0, 1, 4, 9, 17, 26], draw: 1..4}
    buffers:
      bin_offsets: {type: int, count: 16, fill: {pattern: bits, bits: width}}
    steps: [*scan_bins]
    check:
      - scan: {op: sum, input: bin_offsets, exclusive: true}
    audit: draw == 1

  - name: remap
    matrix: {n: *lengths, shift: [0, 28]}
    include: *digits
    defaults: {payload: raw}
    buffers:
      local_scan: {type: int, count: blocks * 16 * 64, fill: *item_counts}
      scan:
        type: int
        count: blocks * 16
        fill: {digit-table: block-offsets, keys: src, shift: shift, bits: 4, block: 512}
      bin_offsets:
        type: int
        count: 16
        fill: {digit-table: bin-offsets, keys: src, shift: shift, bits: 4, block: 512}
    steps: [*remap]
    check:
      - sort:
          {keys: src, values: src_v, sorted-keys: dst, sorted-values: dst_v, stable: true,
           shift: shift, bits: 4}
    audit: *audited

  # In an audit, this shows that no stage reads what the one before has not written.
  - name: one-pass
    matrix: {n: [1, 700]}
    let: {bits: 4}
    check:
      - sort: {keys: src, values: src_v, stable: true, bits: 4}
    audit: n == 700

  - name: sort
    matrix:
      n: [1, 2, 3, 8, 9, 63, 64, 65, 511, 512, 513, 1025, 5000]
      pattern: &patterns [random, sorted, descending, all-equal, few-distinct, limits, negative]
    include:
      - {n: [131073, 220480, 262145], pattern: random}
      - {n: [220480, 262145], pattern: few-distinct}
      - {n: 65537, pattern: all-equal}

  - &keys
    name: key-orders
    variant: true
    options:
      - ${if(type == 'int', '-DSIGNED_KEYS', if(type == 'float', '-DFLOAT_KEYS', ''))}
      - ${if(order == 'descending', '-DDESCENDING', '')}
    include:
      - {type: int, order: descending, n: [9, 1000], pattern: [random, few-distinct, limits]}
      - {type: float, order: ascending, n: [9, 1000], pattern: [wide, both-zeros, limits, denormal]}

  - <<: *keys
    name: all-key-orders
    tier: full
    include:
      - {type: [int, uint, float], order: [ascending, descending], n: [70, 30000], pattern: *patterns}
      - {type: float, order: descending, n: 30000, pattern: [both-zeros, infinities, nan]}

  - name: sort-lengths
    tier: full
    matrix: {n: 1..70, pattern: [random, few-distinct]}
    audit: n == 70 && pattern == 'random'

  - name: sort-large
    tier: full
    matrix:
      n: {from: 1 << 13, to: 1 << 21, times: 2, around: 1}
      pattern: [random, few-distinct]
    include:
      - {n: (1 << 24) + 1, pattern: [random, all-equal]}

  - <<: *glob_scan_cases
    name: glob-scan-large
    tier: full
    matrix: {blocks: {from: 1 << 13, to: 1 << 19, times: 2, around: 1}, counts: [some, full]}
    include: []

  - name: sort-huge
    tier: soak
    matrix: {n: [(1 << 25) + 1, (1 << 28) + 1], pattern: [random, few-distinct]}
