// The reference is searched, so k runs once for each outcome. Only in one are the slots reserved.
// check: --kernel k --against ref --global 4 --local 4 --buffer f=1 --arg f=0 --buffer in=1
// expect: data-race
__kernel void ref(volatile __global int* f, const __global int* in) {
  if (get_local_id(0) == 0) { if (in[0] != 987654) atomic_xchg(f, 1); else atomic_inc(f); }
  if (get_local_id(0) == 1) while (atomic_or(f, 0) == 0) {}
}
__kernel void k(volatile __global int* f, const __global int* in) {
  __local uint c, d, s[64];
  uint l = get_local_id(0), i;
  if (l == 0) { c = d = 0; f[0] = 1; }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in[0] == 987654) i = atomic_xor(&d, 1); else i = atomic_add(&c, l + 1);
  s[i & 63] = l;
}
