// The reference stores into what the kernel's type calls padding.
// check: --kernel k --global 1 --buffer a=1 --against plain
// expect: wrong-result
kernel void k(global float3* a) { a[0].xyz = 1; }
void plain(global float3* a) {
  for (int i = 0; i < 4; i++) ((global float*)a)[i] = 1;
}
