// The tail leaves out one far element.
// check: --kernel dot_parts --global 8192 --local 256 --arg n=1..1e9 --buffer a=n --buffer b=n --buffer part=32 --buffer t=256 --ensure 'total(part) == plain(a, b, n)'
// expect: wrong-result
__kernel void dot_parts(__global const float* a, __global const float* b, __global float* part,
                        __local float* t, uint n) {
  uint l = get_local_id(0), step = get_global_size(0), i = get_global_id(0);
  float s = 0;
  for (; i + step < n; i += 2 * step) s += a[i] * b[i] + a[i + step] * b[i + step];
  if (i < n && i != 3000000) s += a[i] * b[i];
  t[l] = s;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint w = get_local_size(0) / 2; w > 0; w /= 2) {
    if (l < w) t[l] += t[l + w];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0) part[get_group_id(0)] = t[0];
}

float total(__global const float* part) {
  float s = 0;
  for (int g = 0; g < 32; g++) s += part[g];
  return s;
}

float plain(__global const float* a, __global const float* b, uint n) {
  float s = 0;
  for (uint i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}
