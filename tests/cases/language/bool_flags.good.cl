// Flags of type bool in local memory are all set before they are read.
// check: --kernel k --global 4 --local 4 --buffer in=4 --buffer out=1
// expect: proved

__kernel void k(__global const int *in, __global int *out) {
  __local bool negative[4];
  int me = get_local_id(0);
  negative[me] = in[me] < 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) out[0] = negative[0] || negative[1] || negative[2] || negative[3];
}
