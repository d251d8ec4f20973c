# An Adreno 650, from clinfo's listing in https://github.com/xmrig/xmrig/issues/2383
# The sizes of its sub-groups are from https://github.com/ggml-org/llama.cpp/pull/23312
gpu: adreno
max-group-size: 1024
local-memory: 32768
constant-memory: 65536
alignment: 128
sub-group-sizes: [64, 128]
flushes-denormals: true
macros:
  # Qualcomm's attribute takes "half" or "full".
  - qcom_reqd_sub_group_size(wave)=intel_reqd_sub_group_size(64 << (__builtin_strcmp(wave, "full") == 0))
extensions:
  - cl_khr_3d_image_writes
  - cl_khr_byte_addressable_store
  - cl_khr_global_int32_base_atomics
  - cl_khr_global_int32_extended_atomics
  - cl_khr_local_int32_base_atomics
  - cl_khr_local_int32_extended_atomics
  - cl_khr_depth_images
  - cl_khr_image2d_from_buffer
  - cl_khr_fp16
  - cl_khr_subgroups
  - cl_qcom_reqd_sub_group_size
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
