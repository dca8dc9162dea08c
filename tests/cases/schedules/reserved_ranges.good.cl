// Keeps positive values; each group reserves a range of the output.
// check: --global 8 --local 4 --buffer in=8 --buffer count=1 --buffer out=8 --arg count=0
// expect: proved

__kernel void keep(__global const int* in, __global uint* count, __global int* out) {
  __local uint kept, base;
  uint l = get_local_id(0), slot = 0;
  int v = in[get_global_id(0)];
  if (l == 0) kept = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (v > 0) slot = atomic_inc(&kept);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0) base = atomic_add(count, kept);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (v > 0) out[base + slot] = v;
}
