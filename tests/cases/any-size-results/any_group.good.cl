// A tree for each size of group that the runtime may choose.
// check: --kernel k --global 256 --arg n=0..1000000000 --buffer in=n --buffer out=1 --buffer t=256 --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out, local int* t) {
  int l = get_local_id(0), s = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) s += in[i];
  t[l] = s;
  for (int d = get_local_size(0) / 2; d > 0; d >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) atomic_add(out, t[0]);
}
void ref(global const int* in, int n, global int* out) {
  for (int i = 0; i < n; i++) out[0] += in[i];
}
