format: 1
suite: speed
source: kernels.cl
audit: true
cases:
  - name: sort
    matrix: {n: [512, 131072]}
    buffers:
      keys: {type: float, count: n, layout: {length: 512, slices: n / 512}, fill: random}
    steps: [{kernel: sort, global: n / 2, local: 256, args: [keys]}]
    check: [sort: {keys: keys}]
  - name: multiply
    matrix: {n: [256]}
    buffers:
      a: {type: float, count: n * n, fill: random}
      b: {type: float, count: n * n, fill: random}
      product: {type: float, count: n * n, scratch: true}
    steps: [{kernel: multiply, global: [n, n], local: [16, 16], args: [product, a, b, {int: n}]}]
  - name: blur
    matrix: {n: [768, 4096]}
    buffers:
      in: {type: float, count: n * n, fill: random}
      out: {type: float, count: n * n, scratch: true}
    steps: [{kernel: blur, global: [n, n], local: [16, 16], args: [out, in, {int: n}]}]
  - name: count
    matrix: {n: [1048576]}
    buffers:
      words: {type: uint, count: n, fill: random}
      counts: {type: uint, count: 256, fill: zero, scratch: true}
    steps: [{kernel: count, global: 16384, local: 256, args: [counts, words, {uint: n}]}]
  - name: attract
    matrix: {n: [2048]}
    buffers:
      bodies: {type: float4, count: n, fill: random}
      pulls: {type: float4, count: n, scratch: true}
    steps: [{kernel: attract, global: n, local: 64, args: [pulls, bodies, {int: n}]}]
