// A retry loop hides the failures of a weak exchange.
// check: --std CL2.0 --global 3 --local 3 --buffer cell=1 --arg cell=1 --ensure "*(global uint *)cell == 27"
// expect: proved

kernel void triple(global atomic_uint *cell) {
  uint seen = atomic_load(cell);
  while (!atomic_compare_exchange_weak(cell, &seen, seen * 3)) {
  }
}
