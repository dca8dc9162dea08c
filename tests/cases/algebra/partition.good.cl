// One pass of a radix sort sends each key to a place of its own.
// check: --kernel split --global 64 --local 64 --buffer x=64 --buffer out=64
// expect: proved

__kernel void split(__global const uint* x, __global uint* out) {
  __local int count[64];
  int me = get_local_id(0);
  int flag = x[me] >> 3 & 1;
  count[me] = flag;
  for (int gap = 1; gap < 64; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = me >= gap ? count[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    count[me] += before;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[flag ? count[me] - 1 : count[63] + me - count[me]] = x[me];
}
