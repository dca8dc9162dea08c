// A warp is together again after a loop that its work-items leave in different trips.
// check: --global 16 --local 8 --lock-step 8 --buffer in=16 --buffer out=16
// expect: proved
__kernel void step(__global const int *in, __global int *out) {
  volatile __local int cell[40];
  uint me = get_local_id(0), i = get_global_id(0);
  cell[me] = in[i];
  for (uint turn = 0; turn < 8; turn++) {
    if (turn == me) {
      cell[8 + me] = 1;
      cell[16 + me] = 2;
      break;
    }
  }
  out[i] = cell[8 + (me ^ 1)];
}
