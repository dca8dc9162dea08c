// Work-items leave a loop through one barrier, in different iterations.
// check: --kernel k --global 4 --local 4 --buffer out=4
// expect: barrier-divergence

__kernel void k(__global int *out) {
  int me = get_local_id(0);
  for (int i = 0;; i++) {
    out[me] = i;
    if (i < me) continue;
    barrier(CLK_GLOBAL_MEM_FENCE);
    break;
  }
}
