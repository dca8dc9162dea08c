__kernel void softplus(__global const float* x, __global float* y) {
  const int i = get_global_id(0);
  y[i] = log(1 + exp(x[i]));
}

void softplus_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) y[i] = log(1 + exp(x[i]));
}
