// Packs the elements above `threshold` into the start of `out`, in any order. *count starts at 0.
__kernel void compaction(__global const int* in, int n, int threshold, __global int* out,
                         __global uint* count) {
  const int i = get_global_id(0);
  if (i < n && in[i] > threshold) out[atomic_inc(count)] = in[i];
}
