// Adds the n elements to *total.
__kernel void atomic_sum(__global const int* in, int n, __global int* total) {
  const int i = get_global_id(0);
  if (i < n) atomic_add(total, in[i]);
}
