// One group scans chunk after chunk, and carries the total.
// check: --kernel k --global 64 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=n --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int t[64];
  int l = get_local_id(0), carry = 0;
  for (int first = 0; first < n; first += 64) {
    t[l] = first + l < n ? in[first + l] : 0;
    for (int d = 1; d < 64; d *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int left = l >= d ? t[l - d] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      t[l] += left;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + l < n) out[first + l] = carry + t[l];
    carry += t[63];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
void ref(global const int* in, int n, global int* out) {
  int s = 0;
  for (int i = 0; i < n; i++) out[i] = s += in[i];
}
