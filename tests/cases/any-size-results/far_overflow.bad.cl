// A sum of large numbers overflows at a far size.
// check: --kernel k --global 256 --local 256 --arg n=0..1000000 --arg in=0..1 --buffer in=n --buffer out=1 --against ref
// expect: wrong-result
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half* in, int n, global float* out) {
  local half t[256];
  int l = get_local_id(0);
  half s = 0;
  for (int i = l; i < n; i += 256) s += in[i];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) *out = t[0];
}
void ref(global const half* in, int n, global float* out) {
  float s = 0;
  for (int i = 0; i < n; i++) s += in[i];
  *out = s;
}
