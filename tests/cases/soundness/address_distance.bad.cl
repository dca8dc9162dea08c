// Two buffers may lie next to each other.
// check: --global 1 --buffer a=32 --buffer b=32
// expect: assertion
kernel void k(global int* a, global int* b) { __assert((ulong)b - (ulong)a != 128); }
