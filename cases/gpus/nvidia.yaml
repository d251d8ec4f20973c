# An H100 with driver 580.178.04, from `clvet devices --json` and a program that printed its macros.
# https://github.com/KhronosGroup/OpenCL-SDK/issues/36 has clinfo's listing of another of NVIDIA's GPUs.
gpu: nvidia
max-group-size: 1024
max-group-sides: [1024, 1024, 64]
local-memory: 49152
constant-memory: 65536
alignment: 512
sub-group-sizes: [32] # its warps; it has no sub-group functions
macros: [__NV_CL_C_VERSION=300, __NVPTX__=1, __PTX__=1]
extensions:
  - cl_khr_3d_image_writes
  - cl_khr_byte_addressable_store
  - cl_khr_global_int32_base_atomics
  - cl_khr_global_int32_extended_atomics
  - cl_khr_local_int32_base_atomics
  - cl_khr_local_int32_extended_atomics
  - cl_khr_int64_base_atomics
  - cl_khr_int64_extended_atomics
  - cl_khr_fp64
  - cl_nv_pragma_unroll
  - __opencl_c_images
  - __opencl_c_int64
