# libclvet's scan: see docs/library.md. Each type and operation costs a build, so the quick tier
# keeps to two.
format: 1
suite: lib-scan
audit: false

defaults:
  type: uint
  op: sum
  pattern: random
  exclusive: 0
  output: out # or `in`, for a scan in place
  offset: 0
  cap: 0      # on the portable path's group size

needs:
  - {that: device.max_group_size >= cap, because: the case needs groups of $cap}

buffers:
  in: {type: $type, layout: {length: n, offset: offset}, fill: $pattern}
  out: {type: $type, layout: {length: n, offset: 2 * offset}}

steps:
  - call:
      scan: {op: $op, input: in, output: $output, exclusive: exclusive, path: $path, max-group-size: cap}

check:
  - scan: {op: $op, input: in, output: $output, exclusive: exclusive}
  # With nothing to scan, the buffer's one spare element must stay as it is.
  - unchanged: {buffer: $output, length: n == 0}

cases:
  - name: lengths
    matrix: {path: &paths [portable, auto], n: 0..35, exclusive: [0, 1]}
    defaults: {cap: 2}
    audit: path == 'portable' && (n == 1 || n == 33)

  - name: powers
    matrix:
      path: *paths
      n: {from: 64, to: 1 << 16, times: 2, around: 1}
      output: [in, out]
    let: {exclusive: output == 'in'}

  # With tiles of 16, a second level starts after 16 elements, a third after 272, and so on.
  - name: levels
    matrix: {path: portable, cap: 2, n: [16, 17, 272, 273, 4368, 4369], output: [in, out]}
    defaults: {exclusive: 1, offset: 1}
    audit: n == 273

  - name: wide-groups
    matrix: {path: portable, cap: 64, n: 1100, output: in}
    audit: true

  - name: cpu-two-chunks
    matrix: {path: cpu, n: 65537, output: out}

  - name: cpu-lanes
    matrix: {path: cpu, n: 45, output: [in, out], exclusive: [0, 1]}
    audit: true

  # The NVIDIA path reads and writes 16 bytes at a time, where it may.
  - name: alignment
    matrix: {path: *paths, offset: 1..4, n: 140001, output: [in, out]}

  - name: identities
    matrix:
      path: *paths
      pattern: [descending, all-highest, all-lowest, infinities, nan]
      n: [9, 70000]
      exclusive: [0, 1]
    defaults: {type: float, op: min}

  - name: types
    tier: full
    matrix:
      path: *paths
      type: [uint, int, float, ulong, long, double]
      op: [sum, min, max]
      n: [7, 4097, 300001]
      exclusive: [0, 1]
    let:
      # Every element counts: the running minimum keeps falling, and float sums stay exact.
      pattern: if(op == 'min', 'descending', if(op == 'max', 'sorted', 'small'))
      offset: exclusive

  - name: limits
    tier: full
    matrix:
      path: *paths
      type: [uint, int, ulong, long, double]
      op: [sum, min, max]
      pattern: [raw, all-highest, all-lowest]
    exclude:
      - {type: double, op: sum}
    defaults: {n: 70000, exclusive: 1}

  - name: audited-types
    tier: full
    matrix: {path: [portable, cpu], type: [float, long], op: [sum, max], n: 50, cap: 2}
    include:
      - {path: cpu, type: uint, op: sum, n: 65537, cap: 0}
    defaults: {pattern: small}
    audit: true

  - name: large
    tier: full
    matrix: {path: *paths, n: {from: 1 << 18, to: 1 << 24, times: 4, around: 1}, output: in}

  # No simulator runs the look-back, so these give its tiles many chances to race. A 64-bit
  # prefix travels as two words.
  - name: nvidia-repeats
    tier: full
    matrix: {turn: 1..12, type: [uint, ulong]}
    defaults: {path: nvidia}
    let: {n: (1 << 24) + turn * 9973, exclusive: turn % 2}

  # The queue's own mailbox holds the statuses of 4,095 tiles, and a longer scan clears one for itself.
  - name: nvidia-mailbox
    tier: full
    matrix: {type: [uint, ulong], beyond: [0, 1]}
    defaults: {path: nvidia}
    let: {n: 4095 * 32768 / sizeof(type) + beyond}

  - name: past-32-bits
    tier: soak
    matrix: {path: *paths, n: [(1 << 31) + 12345, (1 << 32) + 12345], output: in}
