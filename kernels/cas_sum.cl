// Adds the n floats to *total by compare-and-swap.
void add_atomically(volatile __global float* cell, float value) {
  volatile __global uint* bits = (volatile __global uint*)cell;
  // A plain read would race with the other work-items' swaps.
  uint seen = atomic_or(bits, 0);
  uint assumed;
  do {
    assumed = seen;
    seen = atomic_cmpxchg(bits, assumed, as_uint(as_float(assumed) + value));
  } while (seen != assumed);  // Bits, because NaN != NaN would never end.
}

__kernel void cas_sum(__global const float* in, int n, __global float* total) {
  const int i = get_global_id(0);
  if (i < n) add_atomically(total, in[i]);
}
