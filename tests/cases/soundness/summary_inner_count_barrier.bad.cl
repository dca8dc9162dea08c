// One work-item leaves from an inner loop, and the others come to the barrier.
// check: --global 4 --local 4 --arg n=0..1000
// expect: barrier-divergence
kernel void k(int n) {
  int l = get_local_id(0);
  for (int i = 0; i < n; i++) {
    if (i > 0) {
      for (int j = 0; j < n; j++) {
        if (l == 0) return;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
