# A scan in three launches, with a workspace between them.
format: 1
suite: scan
source: scan.cl
options: -DT=$type

cases:
  - name: sums
    # With groups of 8, a length past 64 takes scan_totals round its loop again.
    matrix: {type: [uint, float], n: [1, 7, 8, 9, 65], wg: [8]}
    include:
      - {type: uint, n: [100, 100000], wg: [5, 128]}
    audit: n <= 100

  # Sums forgive operands in the wrong order. Intervals join only with their next neighbour, so one
  # input of each length stands for every input and every operator.
  - name: any-operator
    source: [<clvet/interval.h>, scan.cl]
    options: -DT=ulong -DJOIN=interval_join -DIDENTITY=INTERVAL_IDENTITY
    defaults: {type: ulong, pattern: interval, op: interval}
    matrix: {n: 1..70, wg: [3, 8]}
    audit: n == 10 || n == 70

# Small whole numbers add up exactly as floats, so no tolerance can hide a lost element.
defaults: {pattern: small, op: sum}
let:
  blocks: cdiv(n, wg)

buffers:
  in: {type: $type, count: n, fill: $pattern}
  out: {type: $type, count: n}
  totals: {type: $type, count: blocks}

steps:
  - kernel: scan_blocks
    global: blocks * wg
    local: wg
    args: [in, out, totals, {uint: n}, &cells {local: $type, count: wg}]
  - {kernel: scan_totals, global: wg, local: wg, args: [totals, {uint: blocks}, *cells]}
  - {kernel: add_carries, global: blocks * wg, local: wg, args: [out, totals, {uint: n}]}

check:
  - scan: {op: $op, input: in, output: out}
