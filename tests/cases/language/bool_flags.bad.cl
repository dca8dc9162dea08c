// Flags of type bool in local memory are set only when true.
// check: --kernel k --global 4 --local 4 --buffer in=4 --buffer out=1
// expect: uninitialized-read

__kernel void k(__global const int *in, __global int *out) {
  __local bool negative[4];
  int me = get_local_id(0);
  if (in[me] < 0) negative[me] = true;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) out[0] = negative[0] || negative[1] || negative[2] || negative[3];
}
