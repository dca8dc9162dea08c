// Softmax as people write it is finite, and accurate where it has no mask.
// check: --kernel online --global 1 --buffer x=64 --buffer y=64 --arg x=-100..100 --against ref --rtol 1e-3 --atol 1e-30 --ensure 'all_finite(y)'
// check: --kernel by_choice --global 1 --buffer x=64 --buffer y=64 --arg x=-100..100 --against ref --rtol 1e-4 --atol 1e-30 --ensure 'all_finite(y)'
// check: --kernel by_collectives --global 64 --local 64 -cl-std=CL2.0 --buffer x=64 --buffer y=64 --arg x=-100..100 --against ref --rtol 1e-4 --atol 1e-30 --ensure 'all_finite(y)'
// check: --kernel masked --global 1 --buffer x=64 --buffer y=64 --arg x=-100..100 --buffer keep=64 --ensure 'all_finite(y)'
// check: --kernel masked_early --global 1 --buffer x=64 --buffer y=64 --arg x=-100..100 --buffer keep=64 --ensure 'all_finite(y)'
// check: --kernel by_choice --global 1 --buffer x=64 --buffer y=64 --ensure 'all_finite(y)'
// expect: proved

bool all_finite(__global const float* y) {
  bool all = true;
  for (int i = 0; i < 64; i++) all &= isfinite(y[i]);
  return all;
}

void ref(__global const float* x, __global float* y) {
  float total = 0;
  for (int i = 0; i < 64; i++) total += exp(x[i]);
  for (int i = 0; i < 64; i++) y[i] = exp(x[i]) / total;
}

__kernel void online(__global const float* x, __global float* y) {
  float top = -INFINITY, total = 0;
  for (int i = 0; i < 64; i++) {
    float higher = fmax(top, x[i]);
    total = total * exp(top - higher) + exp(x[i] - higher);
    top = higher;
  }
  for (int i = 0; i < 64; i++) y[i] = exp(x[i] - top) / total;
}

__kernel void by_choice(__global const float* x, __global float* y) {
  float top = -FLT_MAX, total = 0;
  for (int i = 0; i < 64; i++)
    if (x[i] > top) top = x[i];
  for (int i = 0; i < 64; i++) total += y[i] = exp(x[i] - top);
  float inverse = 1 / total;
  for (int i = 0; i < 64; i++) y[i] *= inverse;
}

#if __OPENCL_C_VERSION__ >= 200
__kernel void by_collectives(__global const float* x, __global float* y) {
  float v = x[get_local_id(0)];
  float weight = exp(v - work_group_reduce_max(v));
  y[get_local_id(0)] = weight / work_group_reduce_add(weight);
}
#endif

__kernel void masked(__global const float* x, __global const uchar* keep, __global float* y) {
  float score[64], top = -INFINITY, total = 0;
  for (int i = 0; i < 64; i++) top = fmax(top, score[i] = keep[i] ? x[i] : -INFINITY);
  if (top == -INFINITY) top = 0;
  for (int i = 0; i < 64; i++) total += score[i] = exp(score[i] - top);
  for (int i = 0; i < 64; i++) y[i] = total > 0 ? score[i] / total : 0;
}

__kernel void masked_early(__global const float* x, __global const uchar* keep, __global float* y) {
  float score[64], top = -INFINITY, total = 0;
  for (int i = 0; i < 64; i++) top = fmax(top, score[i] = keep[i] ? x[i] : -INFINITY);
  for (int i = 0; i < 64; i++) total += score[i] = exp(score[i] - top);
  for (int i = 0; i < 64; i++) y[i] = top == -INFINITY ? 0 : score[i] / total;
}
