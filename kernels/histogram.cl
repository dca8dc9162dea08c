// Adds to counts[k] the number of elements that are k modulo BINS. Each group counts in local memory
// first, so that few updates reach global memory.
__kernel void histogram(__global const uchar* in, int n, __global uint* counts) {
  __local uint bins[BINS];
  const int l = get_local_id(0);
  const int width = get_local_size(0);
  for (int k = l; k < BINS; k += width) bins[k] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[in[i] % BINS]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = l; k < BINS; k += width) atomic_add(&counts[k], bins[k]);
}
