// A warp is together again after a branch.
// check: --global 16 --local 8 --lock-step 8 --buffer in=16 --buffer out=16
// expect: proved
__kernel void step(__global const int *in, __global int *out) {
  volatile __local int cell[40];
  uint me = get_local_id(0), i = get_global_id(0);
  cell[me] = in[i];
  if (in[i] > 0) cell[me] = 1;
  barrier(0);
  if (in[i] <= 0) out[i] = cell[me ^ 1];
}
