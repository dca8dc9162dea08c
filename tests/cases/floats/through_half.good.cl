// An integer up to 2,048 survives a half.
// check: --global 1 --buffer x=1 --buffer y=1 --arg x=0..2048 --ensure 'y[0] == x[0]'
// expect: proved

__kernel void k(__global const int* x, __global int* y) {
  ushort bits;
  vstore_half((float)x[0], 0, (__private half*)&bits);
  y[0] = vload_half(0, (__private half*)&bits);
}
