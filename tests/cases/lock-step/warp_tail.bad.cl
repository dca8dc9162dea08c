// The last steps of a sum have no barriers, and nothing says that a warp runs in lock step.
// check: --kernel total --global 512 --local 128 --buffer in=512 --buffer out=4 --against total_ref
// expect: data-race
__kernel void total(__global const float *in, __global float *out) {
  volatile __local float part[128];
  uint me = get_local_id(0);
  part[me] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 64) part[me] += part[me + 64];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 32) {
    for (uint gap = 32; gap > 0; gap /= 2) part[me] += part[me + gap];
  }
  if (me == 0) out[get_group_id(0)] = part[0];
}
void total_ref(__global const float *in, __global float *out) {
  for (int g = 0; g < 4; g++) {
    out[g] = 0;
    for (int i = 0; i < 128; i++) out[g] += in[128 * g + i];
  }
}
