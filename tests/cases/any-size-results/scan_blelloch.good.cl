// An exclusive scan by an up-sweep and a down-sweep, chunk after chunk.
// check: --kernel k --global 16 --local 16 --arg n=0..1000000000 --buffer in=n --buffer out=n --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[32];
  int l = get_local_id(0), carry = 0;
  for (int first = 0; first < n; first += 32) {
    for (int j = l; j < 32; j += 16) t[j] = first + j < n ? in[first + j] : 0;
    for (int d = 1; d < 32; d *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int i = (l + 1) * 2 * d - 1;
      if (i < 32) t[i] += t[i - d];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int all = t[31];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) t[31] = 0;
    for (int d = 16; d > 0; d /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int i = (l + 1) * 2 * d - 1;
      if (i < 32) {
        int v = t[i - d];
        t[i - d] = t[i];
        t[i] += v;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = l; j < 32; j += 16)
      if (first + j < n) out[first + j] = carry + t[j];
    carry += all;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
void ref(global const int* in, int n, global int* out) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    out[i] = s;
    s += in[i];
  }
}
