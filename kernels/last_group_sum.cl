// The sum of n floats in one launch: each group leaves its part, and the one that finishes last adds
// the parts. The group size is a power of two. *done starts at 0, and ends there for the next launch.

float sum_of_group(float mine, __local float* scratch) {
  const uint me = get_local_id(0);
  scratch[me] = mine;
  for (uint gap = get_local_size(0) / 2; gap != 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap) scratch[me] += scratch[me + gap];
  }
  return scratch[me];
}

__kernel void last_group_sum(__global const float* in, int n, __local float* scratch,
                             __global float* parts, __global atomic_uint* done,
                             __global float* total) {
  __local int is_last;
  const uint me = get_local_id(0), groups = get_num_groups(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  sum = sum_of_group(sum, scratch);
  if (me == 0) {
    parts[get_group_id(0)] = sum;
    // Releases this part, and acquires those of the groups that came before.
    is_last = atomic_fetch_add_explicit(done, 1, memory_order_acq_rel) == groups - 1;
  }
  // The global flag passes what the first work-item has acquired on to the others.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!is_last) return;
  sum = 0;
  for (uint g = me; g < groups; g += get_local_size(0)) sum += parts[g];
  sum = sum_of_group(sum, scratch);
  if (me == 0) {
    *total = sum;
    atomic_store_explicit(done, 0, memory_order_relaxed);
  }
}
