# The negative controls: for each faulty kernel, a quick case that must catch it, and how.
# `right` is a kernel that must pass the same case. `sized` marks faults that need a large input.

- source: fill_offset_ignored.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/layouts/layout=padded,offset=300,slices=19,n=67
  kind: mismatch

- source: fill_short_slice_number.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/narrow-counters/slices=65537,n=2,wg=2,layout=padded
  kind: mismatch
  sized: true

- source: fill_spare_groups_work.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/grids/slices=61,gy=5,gz=3,spare=2
  kind: out-of-bounds

- source: fill_one_too_many.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/lengths/n=70,wg=32
  kind: out-of-bounds

- source: fill_one_group_size.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/lengths/n=70,wg=64
  kind: api-error

- source: fill_crash.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/lengths/n=13,wg=32
  kind: crash

- source: fill_hang.cl
  right: base/fill.h
  suite: fill
  command: run
  case: fill/lengths/n=13,wg=32
  kind: timeout

- source: bitonic_lock_step.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=128,pattern=few-distinct
  kind: data-race

- source: bitonic_no_last_barrier.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=100,pattern=few-distinct
  kind: data-race

- source: bitonic_wrong_fence.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=100,pattern=few-distinct
  kind: data-race

- source: bitonic_barrier_in_bounds_check.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=100,pattern=few-distinct
  kind: barrier-divergence

- source: bitonic_padding_unmarked.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=100,pattern=few-distinct
  kind: uninitialized

- source: bitonic_padding_loaded.cl
  right: base/bitonic.h
  suite: bitonic
  command: audit
  case: bitonic/warps/n=100,pattern=few-distinct
  kind: out-of-bounds

- source: bitonic_ties_share_a_value.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/lengths/n=70,pattern=few-distinct
  kind: mismatch

- source: bitonic_ties_reversed.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/stable/n=40,pattern=few-distinct
  kind: unstable
  require: stable

- source: bitonic_zeros_told_apart.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/stable/n=40,pattern=both-zeros
  kind: unstable
  require: stable

- source: bitonic_negative_zero_lost.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/special-keys/n=50,pattern=both-zeros
  kind: mismatch

- source: bitonic_negative_nan_first.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/nan-last/n=8,pattern=nan
  kind: mismatch
  require: nan-last

- source: bitonic_padding_ties.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/padding/n=100,pattern=infinities
  kind: mismatch

- source: bitonic_padding_wins.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/padding/n=100,pattern=all-highest
  kind: mismatch

- source: bitonic_key_stride_for_values.cl
  right: base/bitonic.h
  suite: bitonic
  command: run
  case: bitonic/layouts/keys=strided,values=padded,n=100,slices=5
  kind: mismatch

- source: radix_one_level_of_scan.cl
  right: base/radix.h
  suite: radix
  command: run
  case: radix/glob-scan/blocks=513,counts=some
  kind: mismatch
  sized: true

- source: radix_signed_shift.cl
  right: base/radix.h
  suite: radix
  command: run
  case: radix/sort/n=5000,pattern=random
  kind: mismatch

- source: radix_byte_counter.cl
  right: base/radix.h
  suite: radix
  command: run
  case: radix/hist/n=512,shift=0,pattern=all-equal
  kind: mismatch
  sized: true

- source: radix_remap_backwards.cl
  right: base/radix.h
  suite: radix
  command: run
  case: radix/remap/n=513,shift=0
  kind: unstable

- source: radix_hist_without_barrier.cl
  right: base/radix.h
  suite: radix
  command: audit
  case: radix/hist/n=257,shift=28
  kind: data-race

- source: reduce_lock_step.cl
  right: base/reduce.h
  suite: reduce
  command: audit
  case: reduce/group-sizes/op=sum,wg=128,groups=2,share=more
  kind: data-race

- source: reduce_identity_finite.cl
  right: base/reduce.h
  suite: reduce
  command: run
  case: reduce/identities/op=min,pattern=all-highest,n=1000
  kind: mismatch

- source: reduce_identity_positive.cl
  right: base/reduce.h
  suite: reduce
  command: run
  case: reduce/identities/op=max,pattern=negative,n=1000
  kind: mismatch

- source: reduce_idle_groups_leave.cl
  right: base/reduce.h
  suite: reduce
  command: run
  case: reduce/group-counts/op=sum,groups=64,wg=16,n=300
  kind: mismatch

- source: reduce_short_length.cl
  right: base/reduce.h
  suite: reduce
  command: run
  case: reduce/powers/op=sum,n=65537,wg=64,groups=2
  kind: mismatch
  sized: true

- source: reduce_untried_option.cl
  right: base/reduce.h
  suite: tuning.yaml
  command: run
  case: tuning/sweep/per_item=3,n=500
  kind: mismatch
