// Each group gives the least and the greatest of its elements, and the index of the first that is
// greatest. The last group may have fewer elements than work-items.
__kernel void extrema(__global const int* in, int n, __local int* low, __local int* high,
                      __local int* place, __global int* least, __global int* greatest,
                      __global int* argmax) {
  const int i = get_global_id(0);
  const int l = get_local_id(0);
  if (i < n) {
    low[l] = high[l] = in[i];
    place[l] = i;
  }
  // Neighbouring runs are joined, so the left one has the lower indices and keeps a tie.
  for (int s = 1; s < get_local_size(0); s *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l % (2 * s) == 0 && l + s < get_local_size(0) && i + s < n) {
      low[l] = min(low[l], low[l + s]);
      if (high[l + s] > high[l]) {
        high[l] = high[l + s];
        place[l] = place[l + s];
      }
    }
  }
  if (l == 0) {
    least[get_group_id(0)] = low[0];
    greatest[get_group_id(0)] = high[0];
    argmax[get_group_id(0)] = place[0];
  }
}
