# A scan in one launch, whose groups wait for each other. It is worth auditing: only many groups in
# flight make a look-back go past its first window.
format: 1
suite: look-back
source: look_back.cl
options: -cl-std=CL3.0
extensions: [cl_khr_subgroups or __opencl_c_subgroups]
audit: true
cases:
  - name: edges
    matrix: {wg: [100], n: [1, 199, 200, 201, 2500]}
  # More than two windows of tiles, even at 64 lanes.
  - name: many-tiles
    matrix: {wg: [64], n: [20000]}
let: {tiles: "cdiv(n, 2 * wg)"}
buffers:
  input: {type: uint, count: n, fill: random}
  output: {type: uint, count: n}
  next_tile: {type: uint, count: 1, fill: zero, scratch: true}
  states: {type: uint, count: tiles, fill: zero, scratch: true}
  totals: {type: uint, count: tiles}
  prefixes: {type: uint, count: tiles}
steps:
  - kernel: scan
    global: tiles * wg
    local: wg
    args: [input, output, {uint: n}, next_tile, states, totals, prefixes, {local: uint, count: wg}]
check:
  - scan: {op: sum, input: input, output: output}
