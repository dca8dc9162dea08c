// A compiler may then replace the exponential by any approximation.
// check: --global 1 --buffer x=1 --buffer y=1 --arg x=0..1 --against ref --rtol 1e-6 -cl-fast-relaxed-math
// expect: unknown+limit

__kernel void k(__global const float* x, __global float* y) { *y = exp(*x); }
void ref(__global const float* x, __global float* y) { *y = exp(*x); }
