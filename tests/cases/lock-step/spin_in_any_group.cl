// The kernel cannot tell its groups, but in one of two work-items the first waits for ever.
// check: --global 2 --lock-step 2 --buffer flag=1 --arg flag=0
// expect: unknown
__kernel void hand_over(volatile __global int *flag) {
  if (get_global_id(0) == 0)
    while (atomic_or(flag, 0) == 0) {}
  atomic_xchg(flag, 1);
}
