// Each of 256 work-items adds under a flag with the default orders.
// One of them keeps the lock.
// check: --std CL2.0 --kernel k --global 256 --local 64 --buffer in=256 --buffer total=1 --buffer lock=1 --arg lock=0 --against reference
// expect: deadlock
__kernel void k(__global const int* in, __global int* total, __global atomic_flag* lock) {
  while (atomic_flag_test_and_set(lock)) {}
  *total += in[get_global_id(0)];
  if (get_global_id(0) != 200) atomic_flag_clear(lock);
}

void reference(__global const int* in, __global int* total) {
  for (int g = 0; g < 256; g++) *total += in[g];
}
