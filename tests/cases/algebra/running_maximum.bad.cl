// The sum is not rescaled when the maximum rises.
// check: --kernel log_sum --global 1 --buffer x=64 --buffer out=1 --against log_sum_ref
// expect: wrong-result

__kernel void log_sum(__global const float* x, __global float* out) {
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < 64; i++) {
    if (x[i] > top) {
      sum = sum + 1;
      top = x[i];
    } else {
      sum += exp(x[i] - top);
    }
  }
  out[0] = top + log(sum);
}
void log_sum_ref(__global const float* x, __global float* out) {
  float sum = 0;
  for (int i = 0; i < 64; i++) sum += exp(x[i]);
  out[0] = log(sum);
}
