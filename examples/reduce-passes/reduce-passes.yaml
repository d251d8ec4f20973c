# A reduction that goes back and forth between two buffers until one element is left.
format: 1
suite: reduce-passes
source: reduce_pass.cl
options: -DT=$type -DOP=$op

cases:
  - name: passes
    # Each side of 4, 16, 64 and 256, where one more pass is needed.
    matrix: {op: [sum, max], n: [2, {from: 4, to: 256, times: 4, around: 1}], wg: [4]}
    defaults: {type: int}
    audit: n < 100
  - name: large
    matrix: {op: [sum, min], type: [float], n: [100003], wg: [64, 256]}
    audit: false

let:
  # A maximum of negative numbers shows a stray zero, and so does a minimum of positive ones.
  pattern: if(op == 'sum', 'small', if(op == 'max', 'negative', 'positive'))

buffers:
  ping: {type: $type, count: n, fill: $pattern, scratch: true}
  pong: {type: $type, count: "cdiv(n, wg)", scratch: true}

steps:
  - for: {var: left, from: n, while: left > 1, next: "cdiv(left, wg)"}
    steps:
      - kernel: reduce_pass
        global: round_up(left, wg)
        local: wg
        args: [ping, pong, {uint: left}, {local: $type, count: wg}]
      - swap: [ping, pong]

# An input is the buffer as declared. A result is whichever buffer has that name at the end.
check:
  - reduce: {op: $op, input: ping, result: {buffer: ping, length: 1}}
