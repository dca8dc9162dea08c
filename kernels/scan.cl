// A work-efficient exclusive prefix sum, in place. A group takes a block of two elements for each
// work-item, and its size must be a power of two. With several blocks, scan their totals in the same
// way and then add those to the blocks.

__kernel void scan_blocks(__global uint* data, int n, __local uint* tree, __global uint* totals) {
  const int l = get_local_id(0);
  const int block = 2 * get_local_size(0);
  const int base = get_group_id(0) * block;
  for (int k = l; k < block; k += get_local_size(0)) tree[k] = base + k < n ? data[base + k] : 0;

  // Up: each node becomes the sum of its leaves.
  for (int s = 1; s < block; s *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int right = 2 * s * (l + 1) - 1;
    if (right < block) tree[right] += tree[right - s];
  }
  if (l == 0) {
    totals[get_group_id(0)] = tree[block - 1];
    tree[block - 1] = 0;
  }

  // Down: each node becomes the sum of the leaves to its left.
  for (int s = block / 2; s > 0; s /= 2) {
    const int right = 2 * s * (l + 1) - 1;
    if (right < block) {
      const uint left = tree[right - s];
      tree[right - s] = tree[right];
      tree[right] += left;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int k = l; k < block; k += get_local_size(0)) {
    if (base + k < n) data[base + k] = tree[k];
  }
}

__kernel void add_offsets(__global uint* data, __global const uint* offsets, int block) {
  const int i = get_global_id(0);
  data[i] += offsets[i / block];
}
