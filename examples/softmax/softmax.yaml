# A softmax of halves with sub-group reductions, against NumPy.
format: 1
suite: softmax
source: softmax.cl
options: -cl-std=CL3.0 -DWIDTH=$width
extensions: [cl_khr_fp16, cl_intel_required_subgroup_size]
needs: [{that: device.sub_group_sizes & width, because: the device has no sub-groups of that width}]
cases:
  - name: rows
    matrix: {width: [8, 16, 32], n: [1, 63, 300]}
buffers:
  # At this size, exp() overflows a float unless the kernel takes the maximum off first.
  x: {type: half, layout: {length: n, slices: 3}, fill: {from: 90 * sqrt(n), to: 96 * sqrt(n)}}
  y: {type: half, layout: {length: n, slices: 3}, access: write-only}
steps:
  - kernel: softmax
    global: 3 * 64
    local: 64
    args: [x, y, {uint: n}, {float: 1 / sqrt(n)}, {local: float, count: 64 / width}]
check:
  - equals: {output: y, expected: {program: [python3, softmax.py]}, ulp: 2}
