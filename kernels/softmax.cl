// Each group takes the softmax of one row of n. The group size must be a power of two.

float max_of_group(__local float* tmp, float mine) {
  const int l = get_local_id(0);
  tmp[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] = fmax(tmp[l], tmp[l + s]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float all = tmp[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

float sum_of_group(__local float* tmp, float mine) {
  const int l = get_local_id(0);
  tmp[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) tmp[l] += tmp[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return tmp[0];
}

__kernel void softmax(__global const float* x, int n, __local float* tmp, __global float* y) {
  const int first = get_group_id(0) * n + get_local_id(0);
  const int end = (get_group_id(0) + 1) * n;
  const int step = get_local_size(0);
  float top = -INFINITY;
  for (int i = first; i < end; i += step) top = fmax(top, x[i]);
  top = max_of_group(tmp, top);
  float total = 0;
  for (int i = first; i < end; i += step) total += exp(x[i] - top);
  total = sum_of_group(tmp, total);
  for (int i = first; i < end; i += step) y[i] = exp(x[i] - top) / total;
}
