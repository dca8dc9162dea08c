// Each group reads both cells, but only its first read comes before a barrier and the count.
// check: --std CL2.0 --global 8 --local 2 --buffer x=2 --buffer done=1 --arg done=0 --buffer out=8
// expect: data-race
__kernel void k(__global int* x, __global atomic_int* done, __global int* out, int mode) {
  int g = get_group_id(0), v = 0;
  for (int it = 0; it < 2; it++) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 1) v ^= x[(g / 2 + it) % 2];
  }
  out[get_global_id(0)] = v;
  if (get_local_id(0) == 0 && atomic_fetch_add_explicit(done, 1, memory_order_acq_rel) == 3 && (uint)mode * 7u == 864192u) x[0] = 0;
}
