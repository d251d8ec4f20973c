# An image filter with a local tile, against a plain kernel.
format: 1
suite: blur
source: blur.cl
cases:
  - name: sizes
    matrix: {width: [1, 8, 21], height: [3, 17]}
buffers:
  in: {type: uchar4, image: 2d, size: [width, height], normalized: true, fill: random}
  out: {type: float4, image: 2d, size: [width, height]}
steps:
  - kernel: blur
    global: ["round_up(width, 8)", "round_up(height, 8)"]
    local: [8, 8]
    args: &args [in, {sampler: clamp-to-edge}, out]
check:
  - reference:
      source: reference.cl
      steps: [{kernel: plain_blur, global: [width, height], args: *args}]
      outputs: out
      abs: 1e-5
