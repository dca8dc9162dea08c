// A bitonic sort of any number of keys, in place. Each work-item orders one pair a step. Every pair
// is put in ascending order, so keys beyond n act as infinities and their pairs can be skipped.
//
// sort_blocks sorts blocks of two keys for each work-item; its group size must be a power of two.
// Then, for each greater power of two `run`, launch merge_step with stride = run / 2, ..., 2, 1.

int lower_key(int pair, int stride) { return 2 * pair - pair % stride; }

// The first step of a merge mirrors the run; the later ones halve it.
int upper_key(int lower, int run, int stride) {
  return 2 * stride == run ? lower ^ (run - 1) : lower + stride;
}

__kernel void sort_blocks(__global int* keys, int n, __local int* block) {
  const int l = get_local_id(0);
  const int size = 2 * get_local_size(0);
  const int base = get_group_id(0) * size;
  const int count = min(size, n - base);
  for (int k = l; k < count; k += get_local_size(0)) block[k] = keys[base + k];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int run = 2; run <= size; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      const int i = lower_key(l, stride);
      const int j = upper_key(i, run, stride);
      if (j < count) {
        const int a = block[i];
        const int b = block[j];
        block[i] = min(a, b);
        block[j] = max(a, b);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  for (int k = l; k < count; k += get_local_size(0)) keys[base + k] = block[k];
}

__kernel void merge_step(__global int* keys, int n, int run, int stride) {
  const int i = lower_key(get_global_id(0), stride);
  const int j = upper_key(i, run, stride);
  if (j < n) {
    const int a = keys[i];
    const int b = keys[j];
    keys[i] = min(a, b);
    keys[j] = max(a, b);
  }
}
