// A wrong result: the elements after the last full round of the grid are left out.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void dot_product(__global const double* a, __global const double* b, int n,
                          __local double* cache, __global double* partial) {
  const int l = get_local_id(0);
  double sum = 0;
  const int whole = n - n % get_global_size(0);
  for (int i = get_global_id(0); i < whole; i += get_global_size(0)) sum += a[i] * b[i];
  cache[l] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    if (l < s) cache[l] += cache[l + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0) partial[get_group_id(0)] = cache[0];
}
