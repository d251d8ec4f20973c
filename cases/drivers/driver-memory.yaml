# Fills, copies, maps and sub-buffers: see docs/driver-suites.md. Each case writes `size` bytes at
# `base + offset` of a buffer that the host never copies. Kernels then look at a window around them.
format: 1
suite: driver-memory
source: ../../kernels/drivers/window.cl
timeout: 60

defaults: {unit: 1, parts: false, skipped: 5, before: 0}

let:
  margin: 256
  start: base + offset * unit
  bytes: size * unit
  span: margin + bytes + margin
  first: margin + start + before

buffers:
  memory: {type: uchar, count: start + before + span, on-device: true}
  background: {type: uchar, count: span, fill: random}
  data: {type: uchar, count: skipped + bytes, fill: random}
  window: {type: uchar, count: span, scratch: before > 0}

steps:
  - &prepare {kernel: put, global: span, args: [memory, {ulong: start + before}, background]}
  - transfer: $method
    from: data
    from-offset: skipped
    to: memory
    to-offset: first
    bytes: bytes
    unit: unit
    sub-buffers: parts
  - &look {kernel: take, global: span, args: [memory, {ulong: start + before}, window]}

check:
  - &inside
    same:
      output: {buffer: window, offset: margin, length: bytes}
      expected: {buffer: data, offset: skipped, length: bytes}
  - &below
    same: {output: {buffer: window, length: margin}, expected: {buffer: background, length: margin}}
  - &above
    same:
      output: {buffer: window, offset: margin + bytes, length: margin}
      expected: {buffer: background, offset: margin + bytes, length: margin}

cases:
  # The bases lie just below 2^31 and 2^32, so that the longer transfers cross them, and just above.
  - name: writes
    matrix:
      method: &methods [copy, host, map, map-invalidate]
      base: &bases [0, (1 << 31) - 1024, 1 << 31, (1 << 32) - 1024, 1 << 32]
      offset: [0, 3]
      size: [1, 4099]
      parts: [false, true]
    include: &rectangles [{method: rectangle, base: *bases, offset: 3, unit: 7, size: 587}]

  - name: reads
    matrix: {method: *methods, base: *bases, offset: [0, 3], size: [1, 4099], parts: [false, true]}
    include: *rectangles
    buffers:
      window: {type: uchar, count: skipped + bytes + margin, fill: zero}
    steps:
      - *prepare
      - transfer: $method
        from: memory
        from-offset: first
        to: window
        to-offset: skipped
        bytes: bytes
        unit: unit
        sub-buffers: parts
    check:
      - same:
          output: {buffer: window, offset: skipped, length: bytes}
          expected: {buffer: background, offset: margin, length: bytes}

  - &fills
    name: fills
    defaults: {skipped: 0}
    matrix: {base: *bases, unit: [1, 2, 4, 16, 128], offset: 3, size: [1, 1025], parts: [false, true]}
    buffers:
      data: {type: uchar, layout: {length: unit, slices: size}, fill: {pattern: position, start: 1}}
    steps:
      - *prepare
      - transfer: fill
        from: data
        to: memory
        to-offset: first - before
        bytes: before + bytes
        unit: unit
        sub-buffers: parts
      - *look

  # The window is at the end of the fill.
  - <<: *fills
    name: long-fills
    matrix: {base: [1 << 31, 1 << 32], before: 1 << 28, unit: [1, 4], offset: 0, size: 64}
    check: [*inside, *above]

  - <<: *fills
    name: whole-fills
    tier: full
    matrix: {base: 0, before: [1 << 31, 1 << 32], unit: [1, 8], offset: 0, size: 64}
    check: [*inside, *above]

  # Kernels get sub-buffers, and reach their bytes at small offsets.
  - name: sub-buffers
    matrix: {base: [0, 4096, 1 << 31, 1 << 32], offset: [0, 3], size: [1, 700]}
    buffers:
      memory: {type: uchar, count: start + span, on-device: base > 4096, scratch: true}
      data: {type: uchar, count: bytes, fill: random}
    defaults: {skipped: 0}
    steps:
      - *prepare
      - {kernel: put, global: bytes, args: [{buffer: memory, offset: base}, {ulong: first - base}, data]}
      - *look

  # A box goes between buffers of other pitches. Its first byte is in no first row or slice.
  - name: pitched-rectangles
    matrix:
      method: [rectangle, host-rectangle]
      width: [1, 7]
      rows: [1, 5]
      slices: [1, 3]
      gap: [0, 9]
      parts: [false, true]
    let:
      from_row: width + gap
      from_slice: from_row * (rows + 2)
      from_first: from_slice + from_row + gap / 2
      from_bytes: (slices + 2) * from_slice
      to_row: width + 13
      to_slice: to_row * (rows + gap)
      to_first: 2 * to_slice + gap / 4 * to_row + 5
    buffers:
      data: {type: uchar, count: from_bytes, fill: random}
      source: {type: uchar, count: from_bytes}
      target: {type: uchar, count: (slices + 3) * to_slice, fill: random}
    steps:
      - {kernel: put, global: from_bytes, local: 1, args: [source, {ulong: 0}, data]}
      - transfer: $method
        from: source
        from-offset: from_first
        from-pitch: [from_row, from_slice]
        to: target
        to-offset: to_first
        to-pitch: [to_row, to_slice]
        bytes: width * rows * slices
        unit: width
        rows: rows
        sub-buffers: parts
    check:
      - same:
          output:
            {buffer: target, offset: to_first, length: width, slices: [slices, rows], slice-stride: [to_slice, to_row]}
          expected:
            {buffer: data, offset: from_first, length: width, slices: [slices, rows], slice-stride: [from_slice, from_row]}
