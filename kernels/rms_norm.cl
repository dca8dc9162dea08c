// Each group divides one row of n by its root mean square, and weights it. The group size must be a
// power of two.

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

__kernel void rms_norm(__global const float* x, __global const float* weight, int n, float epsilon,
                       __local float* tmp, __global float* y) {
  const int start = get_group_id(0) * n;
  float squares = 0;
  for (int i = get_local_id(0); i < n; i += get_local_size(0))
    squares += x[start + i] * x[start + i];
  const float scale = rsqrt(sum_of_group(tmp, squares) / n + epsilon);
  for (int i = get_local_id(0); i < n; i += get_local_size(0))
    y[start + i] = x[start + i] * scale * weight[i];
}
