// Two buffers do not overlap.
// check: --global 1 --buffer a=64 --buffer b=64
// expect: proved
kernel void k(global int* a, global int* b) { __assert((ulong)b - (ulong)a != 128); }
