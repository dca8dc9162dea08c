// The reference adds in doubles.
// check: --kernel k --global 256 --local 256 --arg n=0..1000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const float* in, int n, global float* out) {
  local float t[256];
  int l = get_local_id(0);
  float s = 0;
  for (int i = l; i < n; i += 256) s += 1.0 * in[i];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) *out = t[0];
}
void ref(global const float* in, int n, global float* out) {
  double s = 0;
  for (int i = 0; i < n; i++) s += in[i];
  *out = s;
}
