# Work-group and sub-group functions, OpenCL C 2.0 atomics and asynchronous copies: see
# docs/driver-suites.md.
format: 1
suite: driver-collectives
source: ../../kernels/drivers/collectives.cl
timeout: 10

defaults:
  {family: sub_group, type: int, op: add, wg: 20, rows: 1, groups: 2, width: 0, place: plain, some: 0,
   teams: all}

let:
  items: wg * rows
  language: "if(device.c_version >= 300, 'CL3.0', if(device.c_version >= 200, 'CL2.0', 'CL1.2'))"
  is_logical: op == 'logical_and' || op == 'logical_or' || op == 'logical_xor'
  sub_groups: >-
    if(family == 'intel_sub_group', 'cl_intel_subgroups', 'cl_khr_subgroups or __opencl_c_subgroups')
  sizing: "if(width, 'cl_intel_required_subgroup_size', '')"

options:
  - -cl-std=$language -DT=$type -DFAMILY=$family -DFUNCTION_$function -DPLACE_$place
  - -DFOLDING=${family}_${function}_$op -DOPERATOR=FOLD_$op -DIDENTITY=IDENTITY_$op
  - -DODD_TEAMS=${teams == 'odd'}
  - -DWIDTH=$width -DSOME=$some -DIS_LOGICAL=$is_logical -DOF_GROUP=${family == 'work_group'}
extensions: [$sub_groups, $sizing]
needs:
  - that: "!width || device.sub_group_sizes & width"
    because: the device has no sub-groups of $width

buffers:
  in: {type: $type, count: groups * items, fill: small}
  seats: {type: uint2, count: groups * items}
  got: {type: $type, count: groups * items}
  wanted: {type: $type, count: groups * items}

steps:
  - kernel: call
    global: [groups * wg, rows]
    local: [wg, rows]
    args: [in, got, seats, {local: $type, count: 2 * items + 128}, {uint: 2}, {uint: items}]
  - {kernel: expect, global: groups * items, local: 1, args: [in, wanted, seats, {uint: items}]}

check: [same: {output: got, expected: wanted}]

cases:
  - &work-group
    name: work-group
    defaults: {family: work_group}
    extensions: __opencl_c_work_group_collective_functions
    matrix: {function: &folds [reduce, scan_inclusive, scan_exclusive], op: &ops [add, min, max]}
    include:
      - {function: [all, any, broadcast, barrier]}
      - {function: [broadcast_2d, broadcast_3d, scan_inclusive], wg: 5, rows: 3}
      - {function: [reduce, broadcast], wg: 64, place: &places [loop, branch]}

  - &sub-group
    name: sub-group
    matrix: {function: *folds, op: *ops}
    include:
      - {function: &basics [all, any, broadcast, barrier, size, lane, count]}
      - {function: [reduce, size, enqueued_count], wg: 5, rows: 3}
      - {function: [reduce, broadcast], wg: 64, place: *places}

  # The last sub-group of each group is short.
  - name: partial-sub-group
    matrix: {function: [reduce, scan_inclusive, broadcast, any, barrier, size, count], width: 16}
    include: [{function: reduce, width: 16, place: loop}]

  # Every other sub-group stays away from the call.
  - &some-sub-groups
    name: some-sub-groups
    defaults: {teams: odd, wg: 32, width: 8}
    matrix: {function: [reduce, scan_exclusive, broadcast, any, barrier]}

  - &sub-group-edges
    name: sub-group-edges
    source: ../../kernels/drivers/collective_edges.cl
    options: >-
      -cl-std=$language -DFAMILY=$family -DFUNCTION_$function -DWIDTH=$width -DCHECKS=$checks
      -DOF_GROUP=${family == 'work_group'}
    defaults: {wg: 128}
    let:
      checks: 12
      own_extension: >-
        if(function == 'half_identities', 'cl_khr_fp16',
        if(function == 'narrow_identities', 'cl_khr_subgroup_extended_types',
        if(function == 'ballot_bits', 'cl_khr_subgroup_ballot', '')))
    extensions: [$sub_groups, $sizing, $own_extension]
    matrix:
      function: [integer_identities, float_identities, half_identities, predicates]
    include:
      - {function: narrow_identities}
      - {function: ballot_bits, width: [0, 64]}
      - {function: &intel-edges [two_sources, vector_shuffles, blocks], family: intel_sub_group, width: 8}
    buffers:
      in: {type: uint, count: 8 * groups * wg, fill: random}
      out: {type: uint, count: 8 * groups * wg}
      got: {type: long, layout: {length: checks, slices: groups * wg}}
      wanted: {type: long, layout: {length: checks, slices: groups * wg}}
    steps: [{kernel: edges, global: groups * wg, local: wg, args: [got, wanted, in, out]}]

  - <<: *sub-group-edges
    name: work-group-edges
    defaults: {family: work_group}
    extensions: [__opencl_c_work_group_collective_functions, $own_extension]
    include: []

  - name: shuffle
    extensions: [cl_khr_subgroup_shuffle, $sizing]
    matrix: {function: [shuffle, shuffle_xor]}
    include: [{function: shuffle, wg: 64, place: *places}, {function: shuffle, some: 1}]

  - name: shuffle-relative
    extensions: cl_khr_subgroup_shuffle_relative
    matrix: {function: [shuffle_up, shuffle_down]}

  - name: shuffle-intel
    defaults: {family: intel_sub_group}
    matrix: {function: [shuffle, shuffle_xor]}

  - name: rotate
    extensions: cl_khr_subgroup_rotate
    matrix: {function: [rotate, clustered_rotate]}

  - name: vote
    defaults: {family: sub_group_non_uniform, some: 1}
    extensions: cl_khr_subgroup_non_uniform_vote
    matrix: {function: [all, any, all_equal, elect]}

  - name: ballot
    defaults: {family: sub_group_non_uniform}
    extensions: cl_khr_subgroup_ballot
    matrix:
      function:
        [broadcast, broadcast_first, ballot_bit_count, ballot_inclusive_scan, ballot_exclusive_scan,
         ballot_bit_extract, inverse_ballot, ballot_find_lsb, ballot_find_msb, masks]
    include: [{function: [broadcast, ballot_bit_count], some: 1}]

  - &non-uniform
    name: non-uniform
    defaults: {family: sub_group_non_uniform, some: 1}
    extensions: cl_khr_subgroup_non_uniform_arithmetic
    matrix: {function: *folds, op: [add, max]}
    include:
      - {function: reduce, op: &bitwise [min, mul, and, or, xor], type: uint}
      - {function: reduce, op: &logical [logical_and, logical_or, logical_xor]}

  - &clustered
    name: clustered
    extensions: cl_khr_subgroup_clustered_reduce
    matrix: {function: clustered_reduce, op: [add, max]}

  - &atomics
    name: atomics
    source: ../../kernels/drivers/atomics.cl
    options: -cl-std=$language -DFUNCTION_$function -DORDER=$order -DIN_GLOBAL=${space == 'global'}
    extensions:
      - "${if(space == 'global', '__opencl_c_atomic_scope_device', '')}"
      - "${if(order == 'acq_rel', '__opencl_c_atomic_order_acq_rel', '')}"
      - "${if(order == 'seq_cst', '__opencl_c_atomic_order_seq_cst', '')}"
    needs: [{that: device.c_version >= 200, because: the device lacks OpenCL C 2.0 and 3.0}]
    defaults: {order: relaxed}
    matrix: {function: &updates [add, sub, and, or, xor, min, max, exchange, strong, weak], space: local}
    include: [{function: [add, strong], space: global, order: [relaxed, seq_cst]}]
    buffers:
      in: {type: uint, count: groups * wg, fill: random}
      cells: {type: uint, count: groups}
      got: {type: uint, count: groups}
      wanted: {type: uint, count: groups}
    steps:
      - {kernel: call, global: groups * wg, local: wg, args: [in, got, cells]}
      - {kernel: expect, global: groups, local: 1, args: [in, wanted, {uint: wg}]}

  - name: hand-off
    source: ../../kernels/drivers/atomics.cl
    options: -cl-std=$language -DFUNCTION_add -DORDER=relaxed -DIN_GLOBAL -DHANDS_OFF
    extensions: [__opencl_c_atomic_scope_device, __opencl_c_atomic_order_acq_rel]
    matrix: {groups: [2, 50]}
    buffers:
      in: {type: uint, count: groups * wg, fill: random}
      left: {type: uint, count: groups * wg}
      arrivals: {type: uint, count: 1, fill: zero, scratch: true}
      taken: {type: uint, count: 1, fill: zero}
      sum: {type: uint, count: 1}
    steps: [{kernel: hand_off, global: groups * wg, local: wg, args: [in, left, arrivals, taken, sum]}]
    check: [reduce: {op: sum, input: in, result: sum}]

  - &async
    name: async
    source: ../../kernels/drivers/async.cl
    options: -DT=$type -DPREFETCH=$prefetch
    extensions: []
    defaults: {lanes: 1, n: 37, prefetch: 0}
    let: {stride: "if(shape == 'gather' || shape == 'scatter', 3, 1)"}
    # Oclgrind loses track of what a strided copy has written.
    audit: stride == 1 && n < 100
    matrix: {shape: &copies [straight, gather, scatter, chained, double_buffered]}
    include: [{shape: [straight, gather], type: uchar, wg: 7}, {shape: straight, prefetch: 1}]
    buffers:
      in: {type: $type, count: groups * n * stride, fill: random}
      out: {type: $type, count: groups * n * stride, fill: zero}
    steps:
      - kernel: $shape
        global: groups * wg
        local: wg
        args: [in, out, {uint: n}, {uint: stride}, {local: $type, count: "max(n, 16)"}]
    check:
      - same:
          output: {buffer: out, length: lanes, slices: groups * n, slice-stride: lanes * stride}
          expected: {buffer: in, length: lanes, slices: groups * n, slice-stride: lanes * stride}

  - <<: *work-group
    name: more-work-group
    tier: full
    matrix: {function: *folds, op: *ops, type: &types [uint, long, ulong, float, double], wg: [1, 100]}
    include: [{function: [all, any, broadcast, scan_exclusive], wg: [1, 3, 256], place: *places}]

  - <<: *sub-group
    name: more-sub-group
    tier: full
    matrix: {function: *folds, op: *ops, type: *types, wg: [1, 100]}
    include: [{function: *basics, wg: [1, 3, 256], place: *places}]

  - <<: *some-sub-groups
    name: more-some-sub-groups
    tier: full
    matrix:
      function: [reduce, scan_inclusive, scan_exclusive, broadcast, all, any, barrier]
      width: &widths [4, 8, 16, 32, 64, 128]
      wg: 256
      place: [plain, loop]

  - <<: *sub-group-edges
    name: more-sub-group-edges
    tier: full
    matrix:
      function: [integer_identities, float_identities, narrow_identities, predicates, ballot_bits]
      width: *widths
    include: [{function: *intel-edges, family: intel_sub_group, width: [16, 32]}]

  - <<: *non-uniform
    name: more-non-uniform
    tier: full
    matrix: {function: *folds, op: *bitwise, type: [uchar, uint, ulong], wg: 100}
    include: [{function: *folds, op: *logical, wg: 100}]

  - <<: *clustered
    name: more-clustered
    tier: full
    matrix: {function: clustered_reduce, op: *bitwise, type: [uchar, uint, ulong], wg: 100}
    include: [{function: clustered_reduce, op: *logical}]

  - <<: *atomics
    name: more-atomics
    tier: full
    matrix: {function: *updates, space: [local, global], order: [relaxed, acq_rel, seq_cst], wg: 256}
    include: []

  - <<: *async
    name: more-async
    tier: full
    matrix: {shape: *copies, type: [char, short, long], wg: [1, 64], n: [2, 1000]}
    include: [{shape: *copies, type: [float4, uchar4], lanes: 4}, {shape: *copies, type: int16, lanes: 16}]
