// A loop made with goto runs its barriers more often in some work-items.
// check: --kernel k --global 4 --local 4 --buffer p=4
// expect: barrier-divergence

__kernel void k(__global uint *p) {
  int me = get_local_id(0), round = 0;
again:;
  uint next = p[(me + 1) % 4];
  barrier(CLK_GLOBAL_MEM_FENCE);
  p[me] += next;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (++round < me) goto again;
}
