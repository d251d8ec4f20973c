/* The OpenCL C that goes before each program. */
#include "builtins/builtins.h"

/* clang-format off */
const char builtin_declarations[] =
    /* clang's header promises these for every SPIR target. */
    "#undef cl_khr_kernel_clock\n"
    "#undef __opencl_c_ext_fp16_global_atomic_load_store\n"
    "#undef __opencl_c_ext_fp16_local_atomic_load_store\n"
    "#undef __opencl_c_ext_fp16_global_atomic_add\n"
    "#undef __opencl_c_ext_fp16_local_atomic_add\n"
    "#undef __opencl_c_ext_fp16_global_atomic_min_max\n"
    "#undef __opencl_c_ext_fp16_local_atomic_min_max\n"

    "#if __OPENCL_C_VERSION__ < 200\n"
    "#define __opencl_c_integer_dot_product_input_4x8bit 1\n"
    "#define __opencl_c_integer_dot_product_input_4x8bit_packed 1\n"
    "#if __clang_major__ < 15\n"
    "enum memory_scope { __clvet_no_scope };\n" /* or it cannot declare sub_group_barrier() */
    "#endif\n"
    "#endif\n"

    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define __F __attribute__((overloadable, convergent))\n"
    "#define __VECTORS(X, T) X(T) X(T##2) X(T##3) X(T##4) X(T##8) X(T##16)\n"

    "#if __clang_major__ < 15\n"
    "#define __ROTATE(T) T __F sub_group_rotate(T, int);"
    "  T __F sub_group_clustered_rotate(T, int, uint);\n"
    "__ROTATE(char) __ROTATE(uchar) __ROTATE(short) __ROTATE(ushort) __ROTATE(int) __ROTATE(uint)\n"
    "__ROTATE(long) __ROTATE(ulong) __ROTATE(half) __ROTATE(float) __ROTATE(double)\n"
    "#endif\n"

    "#define __SHUFFLES(T)"
    "  T __F intel_sub_group_shuffle(T, uint);"
    "  T __F intel_sub_group_shuffle_xor(T, uint);"
    "  T __F intel_sub_group_shuffle_up(T, T, uint);"
    "  T __F intel_sub_group_shuffle_down(T, T, uint);\n"
    "#define __BROADCAST(T) T __F intel_sub_group_broadcast(T, uint);\n"
    "#define __SCANS(T, OPERATION)"
    "  T __F intel_sub_group_reduce_##OPERATION(T);"
    "  T __F intel_sub_group_scan_inclusive_##OPERATION(T);"
    "  T __F intel_sub_group_scan_exclusive_##OPERATION(T);\n"
    "#define __NARROW(T) __VECTORS(__SHUFFLES, T) __VECTORS(__BROADCAST, T)"
    "  __SCANS(T, add) __SCANS(T, min) __SCANS(T, max)\n"
    "__VECTORS(__SHUFFLES, float) __VECTORS(__SHUFFLES, int) __VECTORS(__SHUFFLES, uint)\n"
    "__SHUFFLES(long) __SHUFFLES(ulong) __SHUFFLES(half) __SHUFFLES(double)\n"
    "__NARROW(short) __NARROW(ushort) __NARROW(char) __NARROW(uchar)\n"

    "#if __OPENCL_C_VERSION__ < 200\n"
    "#define __READ_WRITE(...)\n"
    "#else\n"
    "#define __READ_WRITE(...) __VA_ARGS__\n"
    "#endif\n"
    "#define __BLOCK(T, S, N)"
    "  T##N __F intel_sub_group_block_read##S##N(const __global T *);"
    "  T##N __F intel_sub_group_block_read##S##N(__read_only image2d_t, int2);"
    "  void __F intel_sub_group_block_write##S##N(__global T *, T##N);"
    "  void __F intel_sub_group_block_write##S##N(__write_only image2d_t, int2, T##N);"
    "  __READ_WRITE(T##N __F intel_sub_group_block_read##S##N(__read_write image2d_t, int2);"
    "    void __F intel_sub_group_block_write##S##N(__read_write image2d_t, int2, T##N);)\n"
    "#define __BLOCKS(T, S) __BLOCK(T, S, ) __BLOCK(T, S, 2) __BLOCK(T, S, 4) __BLOCK(T, S, 8)\n"
    "__BLOCKS(uint, ) __BLOCKS(uint, _ui) __BLOCKS(ulong, _ul)\n"
    "__BLOCKS(ushort, _us) __BLOCK(ushort, _us, 16) __BLOCKS(uchar, _uc) __BLOCK(uchar, _uc, 16)\n"

    "#undef __F\n#undef __VECTORS\n#undef __ROTATE\n#undef __SHUFFLES\n#undef __BROADCAST\n"
    "#undef __SCANS\n#undef __NARROW\n#undef __READ_WRITE\n#undef __BLOCK\n#undef __BLOCKS\n"
    "#pragma OPENCL EXTENSION all : disable\n";
/* clang-format on */
