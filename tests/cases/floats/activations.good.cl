// Activations that stay finite and accurate, some through a harmless overflow.
// check: --kernel sigmoid --global 4 --buffer x=4 --buffer y=4 --arg x=-200..200 --against sigmoid_ref --rtol 1e-5 --atol 1e-30 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel silu --global 4 --buffer x=4 --buffer y=4 --arg x=-100..100 --against silu_ref --rtol 1e-5 --atol 1e-30 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel softplus --global 4 --buffer x=4 --buffer y=4 --arg x=-100..100 --against softplus_ref --rtol 1e-4 --atol 1e-6 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel gelu --global 4 --buffer x=4 --buffer y=4 --arg x=-10..10 --against gelu_ref --rtol 1e-5 --atol 2e-5 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel elu --global 4 --buffer x=4 --buffer y=4 --arg x=-50..50 --against elu_ref --rtol 1e-5 --atol 1e-6
// check: --kernel sigmoid --global 4 --buffer x=4 --buffer y=4 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel stable --global 4 --buffer x=4 --buffer y=4 --ensure 'isfinite(y[get_global_id(0)])'
// check: --kernel coarse --global 4 --buffer x=4 --buffer y=4 --arg x=-5..5 --against coarse_ref --rtol 2e-3
// check: --kernel wide --global 4 --buffer x=4 --buffer y=4 --arg x=-30..30 --against wide_ref --rtol 1e-13
// expect: proved

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void sigmoid(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = 1 / (1 + exp(-v));
}
void sigmoid_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = exp(v) / (exp(v) + 1);
  }
}

__kernel void silu(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = v / (1 + exp(-v));
}
void silu_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = v * (1 / (1 + exp(-v)));
  }
}

__kernel void softplus(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = v > 20 ? v : log1p(exp(v));
}
void softplus_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = v > 20 ? v : log1p(exp(v));
  }
}

__kernel void gelu(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = 0.5f * v * (1 + tanh(0.7978846f * (v + 0.044715f * v * v * v)));
}
void gelu_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = v * (1 + tanh(0.7978846f * v * (1 + 0.044715f * v * v))) / 2;
  }
}

__kernel void elu(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = v > 0 ? v : exp(v) - 1;
}
void elu_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = v > 0 ? v : exp(v) - 1;
  }
}

__kernel void stable(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = fmax(v, 0.0f) * 0.5f + log1p(exp(-fabs(v)));
}

__kernel void coarse(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = half_exp(v);
}
void coarse_ref(__global const float* x, __global float* y) {
  for (int i = 0; i < 4; i++) {
    float v = x[i];
    y[i] = exp(v);
  }
}

__kernel void wide(__global const double* x, __global double* y) {
  double v = x[get_global_id(0)];
  y[get_global_id(0)] = 1 / (1 + exp(-v));
}
void wide_ref(__global const double* x, __global double* y) {
  for (int i = 0; i < 4; i++) {
    double v = x[i];
    y[i] = 1 / (1 + exp(-v));
  }
}
