// A collective orders no memory, nor does it order atomics.
// check: --std CL2.0 --global 2 --local 2 --buffer count=1 --arg count=0
// expect: assertion
kernel void k(global int* count) {
  atomic_inc(count);
  work_group_any(1);
  __assert(atomic_or(count, 0) == 2);
}
