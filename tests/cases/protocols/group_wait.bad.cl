// After a failed attempt, the next one may write the answer while others still read it.
// check: --std CL2.0 --kernel k --global 1024 --local 16 --buffer in=1024 --buffer out=16 --buffer lock=1 --arg lock=0 --against reference
// expect: data-race
__kernel void k(__global const int* in, __global int* out, __global atomic_int* lock) {
  __local int has;
  const int t = get_local_id(0);
  do {
    if (t == 0) has = !atomic_exchange_explicit(lock, 1, memory_order_acquire);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  } while (!has);
  out[t] += in[get_global_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (t == 0) atomic_store_explicit(lock, 0, memory_order_release);
}

void reference(__global const int* in, __global int* out) {
  for (int i = 0; i < 1024; i++) out[i % 16] += in[i];
}
