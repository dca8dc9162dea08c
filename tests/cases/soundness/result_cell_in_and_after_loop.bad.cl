// A cell in the first iteration is not that cell after the loop.
// check: --kernel k --global 4 --local 4 --buffer in=n --buffer tmp=n --buffer out=1 --ensure "out[0] == 0" --arg n=1..1000000
// expect: wrong-result
kernel void k(global const int* in, int n, global int* tmp, global int* out) {
  local int t[1];
  int l = get_local_id(0);
  if (l == 0) t[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < n; i++) {
    if (l == 0) t[0] = i == 2999 ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 1) tmp[i] = t[0];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (l == 0) out[0] = t[0] ^ tmp[0];
}
