// The data picks one of two buffers, and the index fits only the longer.
// check: --kernel k --global 4 --buffer pick=4 --buffer wide=8 --buffer narrow=4 --buffer out=4
// expect: out-of-bounds

__kernel void k(__global const int *pick, __global const int *wide, __global const int *narrow,
                __global int *out) {
  int i = get_global_id(0);
  __global const int *from = pick[i] ? wide : narrow;
  out[i] = from[2 * i];
}
