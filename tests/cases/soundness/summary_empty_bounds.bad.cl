// That each stored value is below n does not make n positive.
// check: --global 8 --local 8 --buffer out=n --arg n=0..100000
// expect: out-of-bounds
kernel void k(global int* out, int n) {
  local int a[1];
  int l = get_local_id(0);
  if (l == 0 && n > 0) a[0] = n - 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  int x = 0;
  if (n > 0) x = a[0];
  if (l == 0) out[x] = 1;
}
