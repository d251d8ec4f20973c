# OpenCL C's built-in functions, structs and constant memory: see docs/driver-suites.md. Each type
# costs a build for each family of functions, so the quick tier has only some of the vectors.
format: 1
suite: driver-builtins
timeout: 120

defaults: {samples: 1024, together: true}

steps: [{probe: $function, type: $type, samples: samples, together: together}]

cases:
  - name: math
    include:
      - function: &math [
          acos, acosh, acospi, asin, asinh, asinpi, atan, atan2, atan2pi, atanh, atanpi, cbrt, cos,
          cosh, cospi, erf, erfc, exp, exp10, exp2, expm1, hypot, lgamma_r_sign, log, log10, log1p,
          log2, pow, pown, powr, rootn, rsqrt, sin, sincos, sincos_cosine, sinh, sinpi, tan, tanh,
          tanpi, tgamma, add, subtract, multiply, divide, sqrt, ceil, copysign, fabs, fdim, floor,
          fma, fmax, fmax_scalar, fmin, fmin_scalar, fmod, fract, fract_floor, frexp,
          frexp_exponent, ilogb, ldexp, ldexp_scalar, logb, mad, maxmag, minmag, modf, modf_whole,
          nan, nextafter, remainder, remquo, remquo_quotient, rint, round, trunc]
        type: [float, float4, double, double3]
      - function: &half-precision [
          half_cos, half_divide, half_exp, half_exp10, half_exp2, half_log, half_log10, half_log2,
          half_powr, half_recip, half_rsqrt, half_sin, half_sqrt, half_tan]
        type: [float, float4]

  - name: common
    include:
      - function: &common [
          clamp, clamp_scalar, degrees, max, max_scalar, min, min_scalar, mix, mix_scalar, radians,
          sign, smoothstep, smoothstep_scalar, step, step_scalar]
        type: [float, float4, double, double3]

  - name: geometric
    include:
      - function: &geometric [distance, dot, length, normalize]
        type: [float, float4, double, double3]
      - function: &fast [fast_distance, fast_length, fast_normalize]
        type: [float, float4]
      - function: [cross]
        type: [float4, double3]

  - name: relational
    include:
      - function: &tests [
          isequal, isnotequal, isgreater, isgreaterequal, isless, islessequal, islessgreater,
          isordered, isunordered, isfinite, isinf, isnan, isnormal, signbit]
        type: [float, float4, double, double3]
      - function: &choices [
          equal, not_equal, less, greater_equal, bitselect, select, select_unsigned, conditional]
        type: [char, int, ulong, char16, ushort8, int4, long2, float, float4, double3]
      - function: [any, all]
        type: [char, int, char16, int4, long2]

  - name: shuffles
    include:
      - function: [shuffle, shuffle2]
        type: [char16, ushort8, int4, long2, float4]
      - function: [shuffle_widening]
        type: [char16, ushort8, int4, float4]

  - name: integer
    include:
      - function: &integer [
          abs, abs_diff, add_sat, clamp, clamp_scalar, clz, hadd, mad_hi, mad_sat, max, max_scalar,
          min, min_scalar, mul_hi, popcount, rhadd, rotate, sub_sat, multiply, divide, modulo,
          shift_left, shift_right]
        type: [
          char, uchar, short, ushort, int, uint, long, ulong, char16, uchar4, short3, ushort8, int4,
          uint2, long2, ulong3]
      - function: [mad24, mul24]
        type: [int, uint, int4, uint2]
      - function: [upsample]
        type: [
          char, uchar, short, ushort, int, uint, char16, uchar4, short3, ushort8, int4, uint2]
      - function: [ctz]
        type: [uchar, int, long2]

  - name: conversions
    include:
      - function: &conversions [
          convert_char, convert_char_rte, convert_char_rtz, convert_char_rtp, convert_char_rtn,
          convert_char_sat, convert_char_sat_rte, convert_char_sat_rtz, convert_char_sat_rtp,
          convert_char_sat_rtn, convert_uchar, convert_uchar_rte, convert_uchar_rtz,
          convert_uchar_rtp, convert_uchar_rtn, convert_uchar_sat, convert_uchar_sat_rte,
          convert_uchar_sat_rtz, convert_uchar_sat_rtp, convert_uchar_sat_rtn, convert_short,
          convert_short_rte, convert_short_rtz, convert_short_rtp, convert_short_rtn,
          convert_short_sat, convert_short_sat_rte, convert_short_sat_rtz, convert_short_sat_rtp,
          convert_short_sat_rtn, convert_ushort, convert_ushort_rte, convert_ushort_rtz,
          convert_ushort_rtp, convert_ushort_rtn, convert_ushort_sat, convert_ushort_sat_rte,
          convert_ushort_sat_rtz, convert_ushort_sat_rtp, convert_ushort_sat_rtn, convert_int,
          convert_int_rte, convert_int_rtz, convert_int_rtp, convert_int_rtn, convert_int_sat,
          convert_int_sat_rte, convert_int_sat_rtz, convert_int_sat_rtp, convert_int_sat_rtn,
          convert_uint, convert_uint_rte, convert_uint_rtz, convert_uint_rtp, convert_uint_rtn,
          convert_uint_sat, convert_uint_sat_rte, convert_uint_sat_rtz, convert_uint_sat_rtp,
          convert_uint_sat_rtn, convert_long, convert_long_rte, convert_long_rtz, convert_long_rtp,
          convert_long_rtn, convert_long_sat, convert_long_sat_rte, convert_long_sat_rtz,
          convert_long_sat_rtp, convert_long_sat_rtn, convert_ulong, convert_ulong_rte,
          convert_ulong_rtz, convert_ulong_rtp, convert_ulong_rtn, convert_ulong_sat,
          convert_ulong_sat_rte, convert_ulong_sat_rtz, convert_ulong_sat_rtp,
          convert_ulong_sat_rtn, convert_float, convert_float_rte, convert_float_rtz,
          convert_float_rtp, convert_float_rtn, convert_double, convert_double_rte,
          convert_double_rtz, convert_double_rtp, convert_double_rtn]
        type: [
          char, uchar, short, ushort, int, uint, long, ulong, float, double, char16, ushort8, int4,
          ulong3, float4, double3]

  - name: half-storage
    include:
      - function: [vload_half]
        type: [float, float4]
      - function: [vloada_half]
        type: [float4]
      - function: &stores [
          vstore_half, vstore_half_rte, vstore_half_rtz, vstore_half_rtp, vstore_half_rtn]
        type: [float, float4, double, double3]
      - function: &aligned-stores [
          vstorea_half, vstorea_half_rte, vstorea_half_rtz, vstorea_half_rtp, vstorea_half_rtn]
        type: [float4]

  # Dimensions from `dims` on are ones that the launch lacks.
  - &work-items
    name: work-items
    steps: [{probe: $function, dims: dims, dimension: dimension, literal: literal, together: together}]
    defaults: {dimension: 0, literal: false}
    matrix:
      function: &by-dimension [
        get_global_size, get_global_id, get_local_size, get_local_id, get_num_groups, get_group_id,
        get_global_offset, get_enqueued_local_size]
      dims: 1..3
      dimension: [0..3, 4294967295]
    include:
      - {function: *by-dimension, dims: 2, dimension: 0..3, literal: true}
      - {function: [get_global_size, get_num_groups], dims: 2, dimension: 4294967295, literal: true}
      - {function: [get_work_dim, get_global_linear_id, get_local_linear_id], dims: 1..3}

  - <<: *work-items
    name: work-items-in-full
    tier: full
    matrix: {function: *by-dimension, dims: [1, 3], dimension: [0..3, 4294967295], literal: true}
    include: []

  - &structs
    name: struct-layout
    source: ../../kernels/drivers/layouts.cl
    options: -DT=$type -DSPACE=$space -DGROUP=4 -DPART_$part
    defaults: {space: global, part: sizes}
    matrix: {type: &members [char, short3, float4, long16]}
    let:
      size: sizeof(type)
      wide: round_up(round_up(2 * size, 2) + 6, 8)
      record: round_up(wide + 9, max(size, 8))
    buffers:
      sizes: {type: uint, count: 8}
    steps: [{kernel: measure, global: 1, local: 1, args: [sizes]}]
    check:
      - equals:
          output: sizes
          expected: [size, size, wide, record, 'max(size, 8) + record', 1 + size, 512, 'round_up(max(size, 3), size)']

  - <<: *structs
    name: struct-argument
    defaults: {space: global, part: copies}
    matrix: {type: [char, float4]}
    buffers:
      value: {type: $type, count: 1}
      others: {type: long, count: 6}
    steps:
      - kernel: by_value
        global: 1
        local: 1
        args:
          - {char: -5}
          - struct: [{char: -1}, {$type: 7}, {short: [2, 3, -4]}, {long: 1 << 40}, {uchar: 200}]
          - {short: -6}
          - value
          - others
    check:
      - equals: {output: value, expected: {value: 7}}
      - equals: {output: others, expected: [-1, -4, 1 << 40, 200, -5, -6]}

  - <<: *structs
    name: struct-copy
    defaults: {space: global, part: copies}
    matrix: {type: *members, space: global}
    include: [{type: short3, space: constant}]
    buffers:
      from:
        count: 12
        members:
          tag: {type: char, fill: random}
          value: {type: $type, fill: random}
          few: {type: short, count: 3, fill: random}
          wide: {type: long, fill: random}
          last: {type: uchar, fill: random}
      to:
        count: 12
        members:
          tag: {type: char}
          value: {type: $type}
          few: {type: short, count: 3}
          wide: {type: long}
          last: {type: uchar}
    steps: [{kernel: copy, global: 12, local: 4, args: [from, to]}]
    check:
      - same: {output: {buffer: to, member: tag}, expected: {buffer: from, member: tag}}
      - same: {output: {buffer: to, member: value}, expected: {buffer: from, member: value}}
      - same: {output: {buffer: to, member: few}, expected: {buffer: from, member: few}}
      - same: {output: {buffer: to, member: wide}, expected: {buffer: from, member: wide}}
      - same: {output: {buffer: to, member: last}, expected: {buffer: from, member: last}}

  - <<: *structs
    name: constant-tables
    defaults: {space: global, part: tables}
    matrix: {type: char}
    buffers:
      found: {type: long, count: 11}
    steps: [{kernel: tables, global: 1, local: 1, args: [found, {int: 1}]}]
    check: [equals: {output: found, expected: [-2, 0, 9, 0, 7, -8, 1 << 40, -10, 11, 3, 202]}]

  - <<: *structs
    name: constant-arguments
    defaults: {space: global, part: arguments}
    matrix: {type: [char, float4], n: [8, 1000]}
    buffers:
      even: {type: $type, count: n, fill: random}
      odd: {type: $type, count: n, fill: random}
      both: {type: $type, count: 2 * n}
    let: {lanes: "if(type == 'char', 1, 4)"}
    steps: [{kernel: choose, global: 2 * n, local: 4, args: [even, odd, both]}]
    check:
      - same:
          output: {buffer: both, length: lanes, slices: n, slice-stride: 2 * lanes}
          expected: {buffer: even, length: lanes, slices: n}
      - same:
          output: {buffer: both, offset: lanes, length: lanes, slices: n, slice-stride: 2 * lanes}
          expected: {buffer: odd, length: lanes, slices: n}

  - name: math-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *math
        type: [float2, float3, float8, float16, double2, double4, double8, double16]
      - function: *half-precision
        type: [float2, float3, float8, float16]

  - name: common-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *common
        type: [float2, float3, float8, float16, double2, double4, double8, double16]

  - name: geometric-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *geometric
        type: [float2, float3, double2, double4]
      - function: *fast
        type: [float2, float3]
      - function: [cross]
        type: [float3, double4]

  - name: relational-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *tests
        type: [float2, float3, float8, float16, double2, double4, double8, double16]
      - function: *choices
        type: [
          char2, char3, char4, char8, uchar, uchar2, uchar3, uchar4, uchar8, uchar16, short, short2,
          short3, short4, short8, short16, ushort, ushort2, ushort3, ushort4, ushort16, int2, int3,
          int8, int16, uint, uint2, uint3, uint4, uint8, uint16, long, long3, long4, long8, long16,
          ulong2, ulong3, ulong4, ulong8, ulong16, float2, float3, float8, float16, double, double2,
          double4, double8, double16]
      - function: [any, all]
        type: [
          char2, char3, char4, char8, short, short2, short3, short4, short8, short16, int2, int3,
          int8, int16, long, long3, long4, long8, long16]

  - name: shuffles-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: [shuffle, shuffle2]
        type: [
          char2, char4, char8, uchar2, uchar4, uchar8, uchar16, short2, short4, short8, short16,
          ushort2, ushort4, ushort16, int2, int8, int16, uint2, uint4, uint8, uint16, long4, long8,
          long16, ulong2, ulong4, ulong8, ulong16, float2, float8, float16, double2, double4,
          double8, double16]
      - function: [shuffle_widening]
        type: [
          char4, char8, uchar4, uchar8, uchar16, short4, short8, short16, ushort4, ushort16, int8,
          int16, uint4, uint8, uint16, long4, long8, long16, ulong4, ulong8, ulong16, float8,
          float16, double4, double8, double16]

  - name: integer-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *integer
        type: [
          char2, char3, char4, char8, uchar2, uchar3, uchar8, uchar16, short2, short4, short8,
          short16, ushort2, ushort3, ushort4, ushort16, int2, int3, int8, int16, uint3, uint4,
          uint8, uint16, long3, long4, long8, long16, ulong2, ulong4, ulong8, ulong16]
      - function: [mad24, mul24]
        type: [int2, int3, int8, int16, uint3, uint4, uint8, uint16]
      - function: [upsample]
        type: [
          char2, char3, char4, char8, uchar2, uchar3, uchar8, uchar16, short2, short4, short8,
          short16, ushort2, ushort3, ushort4, ushort16, int2, int3, int8, int16, uint3, uint4,
          uint8, uint16]
      - function: [ctz]
        type: [
          char, char2, char3, char4, char8, char16, uchar2, uchar3, uchar4, uchar8, uchar16, short,
          short2, short3, short4, short8, short16, ushort, ushort2, ushort3, ushort4, ushort8,
          ushort16, int2, int3, int4, int8, int16, uint, uint2, uint3, uint4, uint8, uint16, long,
          long3, long4, long8, long16, ulong, ulong2, ulong3, ulong4, ulong8, ulong16]

  - name: conversions-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: *conversions
        type: [
          char2, char3, char4, char8, uchar2, uchar3, uchar4, uchar8, uchar16, short2, short3,
          short4, short8, short16, ushort2, ushort3, ushort4, ushort16, int2, int3, int8, int16,
          uint2, uint3, uint4, uint8, uint16, long2, long3, long4, long8, long16, ulong2, ulong4,
          ulong8, ulong16, float2, float3, float8, float16, double2, double4, double8, double16]

  - name: half-storage-in-full
    tier: full
    defaults: {samples: 8192}
    include:
      - function: [vload_half]
        type: [float2, float3, float8, float16]
      - function: [vloada_half]
        type: [float2, float8, float16]
      - function: *stores
        type: [float2, float3, float8, float16, double2, double4, double8, double16]
      - function: *aligned-stores
        type: [float2, float8, float16, double2, double4, double8, double16]
