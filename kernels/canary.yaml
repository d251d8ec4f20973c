# What an audit's worker runs first. It goes no further unless its engine finds every fault.
format: 1
suite: canary
source: canary.cl
buffers:
  cells: {type: int, count: 2, fill: zero}
cases:
  - name: faults
    matrix:
      kind: [all, data-race, out-of-bounds, uninitialized, undefined-arithmetic, barrier-divergence]
    steps:
      - kernel: canary
        global: 2
        local: 2
        args:
          - cells
          - int: kind == 'all' || kind == 'data-race'
          - int: kind == 'all' || kind == 'out-of-bounds'
          - int: kind == 'all' || kind == 'uninitialized'
          - int: kind == 'all' || kind == 'undefined-arithmetic'
          - int: kind == 'all' || kind == 'barrier-divergence'
  - name: deadlock
    steps:
      - {kernel: deadlock, global: 256, local: 1, args: [cells]}
