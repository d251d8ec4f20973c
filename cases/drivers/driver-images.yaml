# Reads, writes, fills and copies of images: see docs/driver-suites.md.
format: 1
suite: driver-images
timeout: 120

defaults:
  order: rgba
  channel: float
  coordinates: float
  addressing: none
  filter: nearest
  normalized: false
  literal: false

let:
  is_signed: channel == 'int8' || channel == 'int16' || channel == 'int32'
  is_unsigned: channel == 'uint8' || channel == 'uint16' || channel == 'uint32'
  has_bytes: channel == 'unorm8' || channel == 'snorm8' || channel == 'int8' || channel == 'uint8'
  # The pairs of an order and a channel type that OpenCL has.
  is_format: >-
    if(order == 'bgra' || order == 'argb', has_bytes,
    if(order == 'intensity' || order == 'luminance', !is_signed && !is_unsigned,
    order != 'srgba' || channel == 'unorm8'))
  suits_function: >-
    is_signed == (function == 'read_imagei' || function == 'write_imagei') &&
    is_unsigned == (function == 'read_imageui' || function == 'write_imageui')
  is_sampler: normalized || addressing != 'repeat' && addressing != 'mirrored-repeat'

steps:
  - probe: $function
    image: $image
    order: $order
    channel: $channel
    coordinates: $coordinates
    sampler: $addressing
    filter: $filter
    normalized: normalized
    literal: literal

cases:
  # Every format, inside the image and on its border.
  - name: formats
    matrix:
      function: &reads [read_imagef, read_imagei, read_imageui]
      image: 2d
      order: [&orders [r, a, rg, ra, rgba, bgra, argb, intensity, luminance], srgba]
      channel: &channels
        [unorm8, unorm16, snorm8, snorm16, half, float, int8, int16, int32, uint8, uint16, uint32]
      addressing: clamp
    include:
      - function: *reads
        image: &others [1d, 1d-array, 2d-array, 3d]
        order: [r, rgba]
        channel: [unorm8, int16, uint32]
        addressing: clamp
      - function: *reads
        image: 1d-buffer
        order: [r, rgba]
        channel: [unorm8, half, float, int16, uint32]
        coordinates: without-sampler
    where: is_format && suits_function

  - name: samplers
    matrix:
      function: read_imagef
      image: &sampled [1d, 1d-array, 2d, 2d-array, 3d]
      addressing: &modes [none, clamp-to-edge, clamp, repeat, mirrored-repeat]
      filter: &filters [nearest, linear]
      normalized: &both [false, true]
    include:
      - function: read_imagef
        image: 2d
        order: [r, rgba]
        channel: unorm8
        addressing: *modes
        filter: *filters
        normalized: *both
      - {function: read_imagei, image: *sampled, channel: int16, addressing: *modes, normalized: *both}
      - {function: read_imageui, image: *sampled, channel: uint8, addressing: *modes, normalized: *both}
    where: is_sampler

  - name: whole-coordinates
    matrix:
      function: read_imagef
      image: *sampled
      order: [r, rgba]
      coordinates: int
      addressing: &plain-modes [none, clamp-to-edge, clamp]
    include:
      - {function: read_imageui, image: 2d, order: [r, rgba], channel: uint8, coordinates: int, addressing: *plain-modes}
      - {function: read_imagef, image: *sampled, order: [r, rgba], coordinates: without-sampler}

  # A compiler may treat a sampler in the source in another way than one that is passed.
  - name: literal-samplers
    defaults: {literal: true}
    include:
      - {function: read_imageui, image: 2d, order: [r, rgba], channel: uint8, coordinates: int, addressing: clamp}
      - {function: read_imagef, image: 2d, channel: &usual [unorm8, float], addressing: clamp-to-edge, filter: *filters}
      - {function: read_imagef, image: 3d, channel: *usual, addressing: repeat, filter: linear, normalized: true}

  - name: writes
    matrix:
      function: [write_imagef, write_imagei, write_imageui]
      image: &images [1d, 1d-buffer, 1d-array, 2d, 2d-array, 3d]
      order: *orders
      channel: *channels
    where: is_format && suits_function

  - name: queries
    matrix:
      function: [get_image_width, get_image_channel_order, get_image_channel_data_type]
      image: *images
    include:
      - {function: [get_image_height, get_image_dim], image: [2d, 2d-array, 3d]}
      - {function: get_image_depth, image: 3d}
      - {function: get_image_array_size, image: [1d-array, 2d-array]}

  - name: fills
    matrix: {function: fill_image, image: [1d, 1d-buffer, 1d-array, 2d-array, 3d], order: [r, rgba], channel: [unorm8, float]}
    include: [{function: fill_image, image: 2d, order: *orders, channel: *channels}]
    where: is_format

  - name: transfers
    matrix:
      function: &transfers [copy_image_to_buffer, copy_buffer_to_image, host_image, map_image]
      image: *images
    include: [{function: *transfers, image: 2d, order: r, channel: uint8}]

  - name: copies
    steps: [{probe: $function, image: $image, to: $to, order: $order, channel: $channel}]
    matrix: {function: copy_image, image: *images, to: *images, order: rgba, channel: uint8}
    include: [{function: copy_image, image: 3d, to: 3d, order: [r, rgba], channel: float}]

  - name: formats-in-full
    tier: full
    matrix: {function: *reads, image: *others, order: [*orders, srgba], channel: *channels, addressing: clamp}
    include:
      - {function: *reads, image: 1d-buffer, order: *orders, channel: *channels, coordinates: without-sampler}
    where: is_format && suits_function

  - name: literal-samplers-in-full
    tier: full
    defaults: {literal: true}
    matrix:
      function: *reads
      image: *sampled
      order: [r, rgba]
      channel: [unorm8, float, int16, uint8]
      addressing: *modes
      filter: *filters
      normalized: *both
    where: suits_function && is_sampler && (filter == 'nearest' || function == 'read_imagef')

  - name: whole-coordinates-in-full
    tier: full
    matrix:
      function: *reads
      image: *sampled
      order: *orders
      channel: *channels
      coordinates: [int, without-sampler]
      addressing: [none, clamp]
    where: is_format && suits_function && (coordinates == 'int') == (addressing == 'clamp')

  - name: transfers-in-full
    tier: full
    matrix: {function: [*transfers, copy_image], image: *images, order: [r, rg], channel: [uint8, half]}
