// A tree with interleaved addressing, and one atomic to a group.
// check: --kernel k --global '(n+63)/64*64' --local 64 --arg n=1..1000000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), i = get_global_id(0);
  t[l] = i < n ? in[i] : 0;
  for (int d = 1; d < 64; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l % (2 * d) == 0) t[l] += t[l + d];
  }
  if (l == 0) atomic_add(out, t[0]);
}
void ref(global const int* in, int n, global int* out) {
  for (int i = 0; i < n; i++) out[0] += in[i];
}
