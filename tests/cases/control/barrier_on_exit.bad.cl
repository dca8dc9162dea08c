// Meets at a barrier on the way out of a loop, each work-item in its own iteration.
// check: --global 2 --local 2 --buffer in=2
// expect: barrier-divergence

__kernel void leave(__global const int* in) {
  for (int k = 0;; k++) {
    if (k == (in[get_local_id(0)] & 1)) {
      barrier(CLK_LOCAL_MEM_FENCE);
      break;
    }
  }
}
