# What an audit's worker runs first. It goes no further unless its engine finds every fault.
format: 1
suite: canary
source: canary.cl
buffers:
  cells: {type: int, count: 2, fill: zero}
steps:
  - {kernel: canary, global: 2, local: 2, args: [cells]}
