// Each group adds up its part of in[0..n).
__kernel void total(__global const int* in, __global int* out, __local int* tmp, int n) {
  int l = get_local_id(0), i = get_global_id(0);
  tmp[l] = i <= n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] += tmp[l + s];
  }
  if (l == 0) out[get_group_id(0)] = tmp[0];
}
