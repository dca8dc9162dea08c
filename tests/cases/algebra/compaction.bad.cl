// The kept elements come out in reverse.
// check: --kernel keep --global 64 --local 64 --buffer x=64 --buffer out=64 --against keep_ref
// expect: wrong-result

__kernel void keep(__global const float* x, __global float* out) {
  __local int count[64];
  int me = get_local_id(0);
  int flag = x[me] != 0;
  count[me] = flag;
  for (int gap = 1; gap < 64; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = me >= gap ? count[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    count[me] += before;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (flag) out[count[63] - count[me]] = x[me];
}
void keep_ref(__global const float* x, __global float* out) {
  int kept = 0;
  for (int i = 0; i < 64; i++)
    if (x[i] != 0) out[kept++] = x[i];
}
