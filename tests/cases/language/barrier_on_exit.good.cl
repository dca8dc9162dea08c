// All work-items leave a loop through a barrier in the same iteration.
// check: --kernel k --global 4 --local 4 --buffer out=4
// expect: proved

__kernel void k(__global int *out) {
  int me = get_local_id(0);
  for (int i = 0;; i++) {
    out[me] = i;
    if (i < 2) continue;
    barrier(CLK_GLOBAL_MEM_FENCE);
    break;
  }
}
