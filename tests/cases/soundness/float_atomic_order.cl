// The sum that a work-item finds depends on who came before, so one order does not stand for all.
// check: --global 2 --local 2 --std CL3.0 --buffer sum=1 --arg sum=0
// expect: assertion
__kernel void first(__global atomic_float *sum) {
  float before = atomic_fetch_add(sum, 1.0f);
  __assert(before == get_global_id(0));
}
