// Lock step orders global memory within a warp.
// check: --global 16 --local 8 --lock-step 8 --buffer in=16 --buffer out=16
// expect: proved
__kernel void step(__global const int *in, __global int *out) {
  volatile __local int cell[40];
  uint me = get_local_id(0), i = get_global_id(0);
  cell[me] = in[i];
  out[i] = 1;
  cell[me] = out[i ^ 4];
}
