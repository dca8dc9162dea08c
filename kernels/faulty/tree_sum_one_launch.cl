// A data race: all levels run in one launch, with nothing to make one wait for the level below.
__kernel void tree_sum(__global const float* in, __global float* tree, int n) {
  const int i = get_global_id(0);
  if (i < n) tree[i] = in[i];
  for (int span = 2; span <= get_global_size(0); span *= 2) {
    if (i % span == span - 1) tree[min(i, n - 1)] += tree[min(i - span / 2, n - 1)];
  }
}
