// One level of a tree of partial sums. Launch it with span = 1, 2, 4, ... up to the global size,
// which is n rounded up to a power of two; the root is then tree[n - 1].
//
// A node covers `span` elements and lives at the last of them that exists. Nothing but the end of a
// launch orders two groups, so each level is a launch.
__kernel void tree_sum(__global const float* in, __global float* tree, int n, int span) {
  const int i = get_global_id(0);
  if (span == 1) {
    if (i < n) tree[i] = in[i];
  } else if (i % span == span - 1) {
    const int left = i - span / 2;
    const int right = min(i, n - 1);
    if (left < right) tree[right] += tree[left];
  }
}
