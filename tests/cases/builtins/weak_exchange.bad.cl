// A weak exchange may fail when the values are equal.
// check: --std CL2.0 --global 1 --buffer cell=1 --arg cell=0
// expect: assertion|unknown

kernel void claim(global atomic_int *cell) {
  int expected = 0;
  __assert(atomic_compare_exchange_weak(cell, &expected, 5));
  __assert(!atomic_compare_exchange_weak(cell, &expected, 6) && expected == 5);
}
