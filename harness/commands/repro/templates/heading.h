/* Reproduces a fault that clvet found in an OpenCL kernel or driver; README.md describes it.
 *
 *     cc *.c -lOpenCL -lm && ./a.out [KERNEL.cl]
 *
 * It exits with 1 while the fault is there, 0 once it is fixed, and 2 if it cannot tell.
 * The case itself (buffers, launches and checks) is at the end of this file. */
