// Each group gives one part of the sum of n elements, for any n and any group size. A second launch
// of one group adds the parts.
__kernel void reduce_any(__global const float* in, int n, __local float* tmp,
                         __global float* parts) {
  const int l = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  tmp[l] = sum;
  // Folding at the middle, rounded up, leaves the odd one out for the next step.
  for (int live = get_local_size(0); live > 1;) {
    const int kept = (live + 1) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l + kept < live) tmp[l] += tmp[l + kept];
    live = kept;
  }
  if (l == 0) parts[get_group_id(0)] = tmp[0];
}
