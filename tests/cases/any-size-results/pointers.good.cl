// A sum by a moving pointer, in 64 bits.
// check: --kernel k --global 64 --local 64 --arg n=0..4000000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
kernel void k(global const uint* in, ulong n, global ulong* out) {
  local ulong t[64];
  int l = get_local_id(0);
  ulong s = 0;
  for (global const uint* p = in + l; p < in + n; p += 64) s += *p;
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) *out = t[0];
}
void ref(global const uint* in, ulong n, global ulong* out) {
  ulong s = 0;
  while (n--) s += *in++;
  *out = s;
}
