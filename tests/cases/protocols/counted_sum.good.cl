// Each of 256 groups adds to a total and counts itself, and the last takes the total away.
// check: --std CL2.0 --kernel k --global 4096 --local 16 --buffer in=256 --buffer total=1 --buffer sum=1 --buffer done=1 --arg sum=0 --arg done=0 --against reference
// expect: proved
__kernel void k(__global const int* in, __global int* total, __global atomic_int* sum, __global atomic_int* done) {
  if (get_local_id(0) != 0) return;
  atomic_fetch_add_explicit(sum, in[get_group_id(0)], memory_order_relaxed);
  if (atomic_fetch_add_explicit(done, 1, memory_order_acq_rel) == 255)
    *total += atomic_exchange_explicit(sum, 0, memory_order_relaxed);
}

void reference(__global const int* in, __global int* total) {
  for (int g = 0; g < 256; g++) *total += in[g];
}
