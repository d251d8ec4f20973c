# libclvet's reductions: see docs/library.md. Each type and list of components costs a build, so the
# quick tier keeps to three.
format: 1
suite: lib-reduce
audit: false

defaults:
  type: int
  pattern: random
  at: 0
  offset: 0
  cap: 0 # on the portable path's group size

let: {result: type}

needs:
  - {that: device.max_group_size >= cap, because: the case needs groups of $cap}

buffers:
  x: {type: $type, layout: {length: n, offset: offset}, fill: {pattern: $pattern, at: at}}
  y: {type: $type, layout: {length: n, offset: 2 * offset}, fill: small}
  three: {type: $type, layout: {length: 3, offset: 1}}
  two: {type: $type, count: 2}
  one: {type: $result, count: 1}

steps:
  - call:
      reduce: &sum_min_max
        inputs: x
        components: [op: sum, op: min, op: max]
        output: three
        <<: &route {path: $path, max-group-size: cap}

check:
  - reduce: {op: sum, input: x, result: {buffer: three, offset: 1, length: 1}}
  - reduce: {op: min, input: x, result: {buffer: three, offset: 2, length: 1}}
  - reduce: {op: max, input: x, result: {buffer: three, offset: 3, length: 1}}

cases:
  - name: lengths
    matrix: {path: &paths [portable, auto], n: 0..70}
    defaults: {cap: 2}
    audit: path == 'portable' && (n == 0 || n == 7 || n == 70)

  - name: powers
    matrix: {path: *paths, n: {from: 128, to: 1 << 17, times: 2, around: 1}}

  - name: wide-groups
    matrix: {path: portable, cap: 64, n: [40, 600]}
    audit: true

  - name: cpu-two-chunks
    matrix: {path: cpu, n: 65537}

  - name: cpu-lanes
    matrix: {path: cpu, n: 70}
    audit: true

  # The NVIDIA path reads four elements at a time, where it may.
  - name: alignment
    matrix: {path: *paths, offset: 1..4, n: 140001}

  - name: identities
    matrix: {path: *paths, pattern: [all-highest, all-lowest, negative, positive], n: [1, 33, 70000]}

  - name: extremes
    matrix: {path: *paths, pattern: [peak, dip], n: 70000, at: [0, 31, 32, 1023, 65535, 65536, 69999]}

  - &dot
    name: dot-product
    matrix: {path: *paths, n: [0, 1, 100, 70001], offset: [0, 1]}
    defaults: {type: float, pattern: small}
    steps:
      - call:
          reduce: {inputs: [x, y], components: [{op: sum, expression: x0 * x1}], output: one, <<: *route}
    check: [reduce: {op: sum, input: x, times: y, result: one}]
    audit: path == 'portable' && n == 100 && offset == 1

  - name: parts
    matrix: {path: *paths, n: [0, 1, 50, 200001], split: [whole, thirds, gaps]}
    defaults: {cap: 2}
    let:
      first: if(split == 'whole', n, if(split == 'thirds', n / 3, 0))
      second: if(split == 'whole', 0, n / 3)
    steps:
      - call: {reduce: {parts: [first, second, 0, n - first - second], <<: *sum_min_max}}
    audit: path == 'portable' && n == 50 && split == 'gaps'

  # The sum of all positions shows that i runs on from part to part.
  - name: positions
    matrix: {path: *paths, n: [5, 140001]}
    defaults: {result: ulong}
    steps:
      - call:
          reduce:
            {inputs: x, components: [{op: sum, expression: i}], output: one, parts: [4, n - 4], <<: *route}
    check: [equals: {output: one, expected: {value: n * (n - 1) / 2}}]

  - name: types
    tier: full
    matrix:
      path: *paths
      type: [uint, float, ulong, long, double]
      pattern: [small, positive, negative, zero]
      n: [0, 33, 300001]
    audit: path == 'portable' && pattern == 'small' && n == 33

  - name: special-values
    tier: full
    matrix:
      path: *paths
      type: [uint, float, ulong, long, double]
      pattern: [raw, limits, all-highest, all-lowest]
      n: [2, 70000]
    steps: [call: {reduce: {inputs: x, components: [op: min, op: max], output: two, <<: *route}}]
    check:
      - reduce: {op: min, input: x, result: {buffer: two, offset: 0, length: 1}}
      - reduce: {op: max, input: x, result: {buffer: two, offset: 1, length: 1}}

  - &widening
    name: widening
    tier: full
    matrix: {path: *paths, type: [uint, int], result: long, n: 300001}
    include:
      - {path: *paths, type: float, result: double, n: 300001}
    steps: [call: {reduce: {inputs: x, components: [op: sum], output: one, <<: *route}}]
    check: [reduce: {op: sum, input: x, result: one}]

  - <<: *dot
    name: dot-product-types
    tier: full
    matrix: {path: *paths, type: [long, double], n: 300001, offset: [0, 1, 4]}
    audit: false

  - name: large
    tier: full
    matrix: {path: *paths, n: {from: 1 << 18, to: 1 << 24, times: 4, around: 1}}
    include:
      - {path: cpu, n: [(1 << 21) - 1, 1 << 21, (1 << 21) + 1]}
      - {path: portable, n: 1 << 22, cap: 1}

  # Group 0 works alone, then waits for one other, and then for more than it has items.
  - name: nvidia-groups
    tier: full
    matrix: {type: [uint, long], groups: [1, 2, 513], beyond: [0, 1]}
    defaults: {path: nvidia}
    let: {n: "groups * 512 * if(type == 'uint', 8, 4) + beyond"}

  - <<: *widening
    name: past-32-bits
    tier: soak
    matrix: {path: *paths, type: uint, result: ulong, n: [(1 << 31) + 12345, (1 << 32) + 12345]}
    include: []
