// Each group gives one part of a . b.
__kernel void dot_parts(__global const float* a, __global const float* b, __global float* parts, int n) {
  __local float t[256];
  int l = get_local_id(0);
  t[l] = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) t[l] += a[i] * b[i];
  for (int s = 128; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < s) t[l] += t[l + s];
  }
  if (l == 0) parts[get_group_id(0)] = t[0];
}

float sum(__global const float* x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}

float plain_dot(__global const float* a, __global const float* b, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}
