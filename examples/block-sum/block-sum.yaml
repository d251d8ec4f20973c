format: 1
suite: block-sum
source: block_sum.cl
options: -DT=$type
cases:
  - name: edges
    matrix:
      type: [uint, float]
      n: [1, 2, 127, 128, 129, 1000]
      wg: [32, 64]
let:
  groups: cdiv(n, 2 * wg)
buffers:
  data: {type: $type, count: n, fill: random}
  sums: {type: $type, count: groups}
steps:
  - kernel: block_sum
    global: groups * wg
    local: wg
    args: [data, sums, {uint: n}, {local: $type, count: wg}]
check:
  - reduce: {op: sum, input: data, partials: sums}
