# What `clvet bench` times. It supplies n; harness/benchmark/benchmarks.c has the defaults.
format: 1
suite: bench
source: ../../kernels/bench/copy.cl

defaults: {n: 1024}
let: {length: n}

buffers:
  keys: {type: uint, layout: {length: length, slices: n / length}, fill: random}
  values: {type: uint, layout: {length: length, slices: n / length}, fill: index}
  in: {type: uint, count: n, fill: random}
  out: {type: uint, count: n}
  sum: {type: uint, count: 1}
  numbers: {type: uint, count: n, fill: index}

cases:
  - &sort
    name: sort_pairs
    steps: [call: {sort: {keys: keys, values: values, stable: true}}]
    check: [sort: {keys: keys, values: values, stable: true}]

  - <<: *sort
    name: sort_slices
    let: {length: 1024}

  - name: scan
    steps: [call: {scan: {op: sum, input: in, output: out}}]
    check: [scan: {op: sum, input: in, output: out}]

  - name: reduce
    steps: [call: {reduce: {inputs: in, components: [op: sum], output: sum}}]
    check: [reduce: {op: sum, input: in, result: sum}]

  - &copy
    name: driver_copy
    steps: [{copy: numbers, to: out}]
    check: [equals: {output: out, expected: index}]

  - <<: *copy
    name: kernel_copy
    steps:
      - kernel: copy
        global: n / 4
        args: [{buffer: numbers, as: uint4}, {buffer: out, as: uint4}]
