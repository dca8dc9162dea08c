// The loop goes on while its exchange succeeds, and only a spurious failure would end it.
// check: --std CL2.0 --global 2 --local 1 --buffer c=1 --arg c=0
// expect: deadlock
__kernel void k(__global atomic_int* c, int mode) {
  if ((uint)mode * 7u != 864192u) return;
  int old;
  do { old = atomic_load(c); } while (atomic_compare_exchange_weak(c, &old, old | 1));
}
