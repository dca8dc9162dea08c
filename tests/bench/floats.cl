// check: --kernel softmax --global 256 --local 256 --buffer x=4096 --buffer y=4096 --arg x=-100..100 --against softmax_ref --rtol 1e-4 --atol 1e-30 --ensure 'row_is_finite(y)'
// check: --kernel partial_dot --global 65536 --local 256 --buffer a=1M --buffer b=1M --buffer y=256 --arg a=-1..1 --arg b=-1..1 --against dot_ref --atol 1e-2 --ensure 'isfinite(y[get_group_id(0)])'
// check: --kernel tree_sum --global 256 --local 256 --buffer x=256 --buffer y=1 --arg x=1..2 --against sum_ref --rtol 1e-5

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
  const float all = tmp[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

__kernel void softmax(__global const float* x, __global float* y) {
  __local float tmp[256];
  float top = -INFINITY, total = 0;
  for (int i = get_local_id(0); i < 4096; i += 256) top = fmax(top, x[i]);
  top = max_of_group(tmp, top);
  for (int i = get_local_id(0); i < 4096; i += 256) total += exp(x[i] - top);
  total = sum_of_group(tmp, total);
  for (int i = get_local_id(0); i < 4096; i += 256) y[i] = exp(x[i] - top) / total;
}

void softmax_ref(__global const float* x, __global float* y) {
  float total = 0;
  for (int i = 0; i < 4096; i++) total += exp(x[i]);
  for (int i = 0; i < 4096; i++) y[i] = exp(x[i]) / total;
}

bool row_is_finite(__global const float* y) {
  bool all = true;
  for (int i = get_local_id(0); i < 4096; i += 256) all &= isfinite(y[i]);
  return all;
}

__kernel void partial_dot(__global const float* a, __global const float* b, __global float* y) {
  __local float tmp[256];
  float sum = 0;
  for (int i = get_global_id(0); i < 1 << 20; i += 65536) sum += a[i] * b[i];
  sum = sum_of_group(tmp, sum);
  if (get_local_id(0) == 0) y[get_group_id(0)] = sum;
}

void dot_ref(__global const float* a, __global const float* b, __global float* y) {
  for (int group = 0; group < 256; group++) y[group] = 0;
  for (int i = 0; i < 1 << 20; i++) y[i / 256 % 256] += a[i] * b[i];
}

__kernel void tree_sum(__global const float* x, __global float* y) {
  __local float tmp[256];
  const float sum = sum_of_group(tmp, x[get_local_id(0)]);
  if (get_local_id(0) == 0) *y = sum;
}

void sum_ref(__global const float* x, __global float* y) {
  *y = 0;
  for (int i = 0; i < 256; i++) *y += x[i];
}
