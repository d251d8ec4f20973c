# Sweeps a build option, which is the only way to find a fault that needs one of its values.
format: 1
suite: tuning
source: base/reduce.h
options: -DPER_ITEM=$per_item
cases:
  - name: sweep
    matrix: {per_item: 1..4, n: [1, 3, 10, 500]}
buffers:
  in: {type: float, count: n, fill: small}
  partials: {type: float, count: 2}
steps:
  - kernel: reduce_sum
    global: 2 * 8
    local: 8
    args: [{ulong: n}, in, partials, {local: float, count: 8}]
check:
  - reduce: {op: sum, input: in, partials: partials}
