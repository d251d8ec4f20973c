# An argsort of each row, on a 2-D grid, with byte offsets and padded rows.
format: 1
suite: argsort-rows
source: argsort_rows.cl

cases:
  - name: shapes
    audit: rows * columns <= 8192
    matrix: {rows: [1, 3], columns: [1, 8, 9], skip: [0, 5]}
    include:
      - {rows: 40, columns: 500, skip: 1}
  - name: ties
    matrix: {pattern: [few-distinct, all-equal, both-zeros, infinities]}

defaults: {rows: 3, columns: 13, skip: 3, pattern: random}
let:
  keys_pitch: columns + 3
  order_pitch: round_up(columns, 4)

# A layout counts elements. What lies outside it is poison, and must stay so.
buffers:
  keys:
    type: float
    layout: {offset: skip, slices: rows, slice-stride: keys_pitch, length: columns}
    fill: $pattern
  order:
    type: int
    layout: {offset: 2 * skip, slices: rows, slice-stride: order_pitch, length: columns}

steps:
  - kernel: argsort_rows
    global: ["round_up(columns, 8)", "round_up(rows, 2)"]
    local: [8, 2]
    args:
      keys: keys
      keys_offset: {ulong: 4 * skip}
      keys_pitch: {ulong: 4 * keys_pitch}
      order: order
      order_offset: {ulong: 4 * 2 * skip}
      order_pitch: {ulong: 4 * order_pitch}
      columns: {int: columns}
      rows: {int: rows}

check:
  - sort: {keys: keys, indices: order, stable: true}
