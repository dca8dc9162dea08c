// A data race: the first step reads cells that other work-items may not have filled.
__kernel void reduction(__global const int* in, __local int* tmp, __global int* out) {
  const int l = get_local_id(0);
  tmp[l] = in[get_global_id(0)];
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] += tmp[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0) out[get_group_id(0)] = tmp[0];
}
