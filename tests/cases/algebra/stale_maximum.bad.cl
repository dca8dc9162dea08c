// An online softmax that does not rescale its sum when the maximum rises.
// check: --kernel softmax --global 1 --buffer x=8 --buffer y=8 --against softmax_ref
// expect: wrong-result

__kernel void softmax(__global const float* x, __global float* y) {
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < 8; i++) {
    top = fmax(top, x[i]);
    sum += exp(x[i] - top);
  }
  for (int i = 0; i < 8; i++) y[i] = exp(x[i] - top) / sum;
}
void softmax_ref(__global const float* x, __global float* y) {
  float sum = 0;
  for (int i = 0; i < 8; i++) sum += exp(x[i]);
  for (int i = 0; i < 8; i++) y[i] = exp(x[i]) / sum;
}
