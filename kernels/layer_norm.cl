// Each group gives one row of n a mean of 0 and a variance of 1. The variance is taken about the
// mean, since a mean square less a squared mean can round below 0. The group size must be a power
// of two.

float sum_of_group(__local float* tmp, float mine) {
  const int l = get_local_id(0);
  tmp[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] += tmp[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float all = tmp[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

__kernel void layer_norm(__global const float* x, int n, float epsilon, __local float* tmp,
                         __global float* y) {
  const int first = get_group_id(0) * n + get_local_id(0);
  const int end = (get_group_id(0) + 1) * n;
  const int step = get_local_size(0);
  float sum = 0;
  for (int i = first; i < end; i += step) sum += x[i];
  const float mean = sum_of_group(tmp, sum) / n;
  float squares = 0;
  for (int i = first; i < end; i += step) {
    const float deviation = x[i] - mean;
    squares += deviation * deviation;
  }
  const float scale = rsqrt(sum_of_group(tmp, squares) / n + epsilon);
  for (int i = first; i < end; i += step) y[i] = (x[i] - mean) * scale;
}
