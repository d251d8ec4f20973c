# A Radeon RX 5500 (gfx1012) with ROCm, from clinfo's listing in https://github.com/ROCm/ROCm/issues/1416
# Its wavefronts have 32 lanes, and those of GCN and CDNA have 64. The macros are clang's for amdgcn.
gpu: amd
max-group-size: 256
local-memory: 65536
constant-memory: 7287183768
alignment: 128
sub-group-sizes: [32, 64]
macros: [__AMD__=1, __AMDGCN__=1, __AMDGPU__=1]
extensions:
  - cl_khr_3d_image_writes
  - cl_khr_byte_addressable_store
  - cl_khr_global_int32_base_atomics
  - cl_khr_global_int32_extended_atomics
  - cl_khr_local_int32_base_atomics
  - cl_khr_local_int32_extended_atomics
  - cl_khr_int64_base_atomics
  - cl_khr_int64_extended_atomics
  - cl_khr_depth_images
  - cl_khr_image2d_from_buffer
  - cl_khr_fp16
  - cl_khr_fp64
  - cl_khr_subgroups
  - cl_amd_media_ops
  - cl_amd_media_ops2
  - __opencl_c_atomic_order_acq_rel
  - __opencl_c_atomic_order_seq_cst
  - __opencl_c_atomic_scope_all_devices
  - __opencl_c_atomic_scope_device
  - __opencl_c_generic_address_space
  - __opencl_c_images
  - __opencl_c_int64
  - __opencl_c_program_scope_global_variables
  - __opencl_c_read_write_images
  - __opencl_c_subgroups
  - __opencl_c_work_group_collective_functions
  - non_uniform_work_groups
