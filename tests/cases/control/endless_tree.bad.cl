// Sums with a tree whose loop test lets the stride stay at zero.
// check: --global 8 --local 8 --buffer a=8
// expect: deadlock

__kernel void total(__global int* a) {
  int l = get_local_id(0);
  for (int s = 4; s >= 0; s /= 2) {
    if (l < s) a[l] += a[l + s];
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
