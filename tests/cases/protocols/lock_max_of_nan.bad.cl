// One group brings a NaN, with which the sections of a lock do not commute.
// check: --std CL2.0 --kernel k --global 4 --local 1 --buffer in=4 --buffer best=1 --arg lock=0,0 --against ref
// expect: wrong-result
__kernel void k(__global const float* in, __global float* best, __global atomic_uint* lock) {
  float x = get_group_id(0) == 0 ? NAN : in[get_group_id(0)];
  uint mine = atomic_fetch_add_explicit(&lock[0], 1, memory_order_relaxed);
  while (atomic_load_explicit(&lock[1], memory_order_acquire) != mine) {}
  *best = *best > x ? *best : x;
  atomic_store_explicit(&lock[1], mine + 1, memory_order_release);
}
void ref(__global const float* in, __global float* best) {
  for (int g = 0; g < 4; g++) { float x = g == 0 ? NAN : in[g]; *best = *best > x ? *best : x; }
}
