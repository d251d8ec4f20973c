format: 1
suite: sums
source: sums.cl
options: -DRACY=$racy -DLOSSY=$lossy
defaults: {racy: 0, lossy: 0, wg: 4}
buffers:
  in: {type: int, count: n, fill: $pattern}
  out: {type: int, count: n / wg}
steps:
  - {kernel: sum, global: n, local: wg, args: [in, out, {local: int, count: wg}]}
check:
  - reduce: {op: sum, input: in, partials: out}
cases:
  - name: right
    matrix: {n: [4, 16], pattern: [random, ones]}
    exclude: [{n: 4, pattern: ones}]
  - name: lossy
    matrix: {n: 8, pattern: ones, lossy: 1}
  - name: racy
    matrix: {n: 8, pattern: ones, racy: 1}
  - name: huge-group
    matrix: {n: 8192, wg: 8192, pattern: ones}
