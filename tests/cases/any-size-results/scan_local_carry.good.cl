// The carry of a scan lies in local memory.
// check: --kernel k --std CL2.0 --global 64 --local 64 --arg n=0..1000000000 --buffer in=n --buffer out=n --against ref
// expect: proved
kernel void k(global const int* in, int n, global int* out) {
  local int carry;
  int l = get_local_id(0);
  if (l == 0) carry = 0;
  for (int first = 0; first < n; first += 64) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int v = carry + work_group_scan_inclusive_add(first + l < n ? in[first + l] : 0);
    if (first + l < n) out[first + l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 63) carry = v;
  }
}
void ref(global const int* in, int n, global int* out) {
  int s = 0;
  for (int i = 0; i < n; i++) out[i] = s += in[i];
}
