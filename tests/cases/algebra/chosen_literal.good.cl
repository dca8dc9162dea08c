// A rounded constant may be chosen by the data before it is multiplied by.
// check: --kernel leaky --global 8 --buffer in=8 --buffer out=8 --against leaky_ref
// check: --kernel mean --global 8 --buffer in=8 --buffer count=8 --buffer out=8 --arg count=0..3 --against mean_ref
// expect: proved

__kernel void leaky(__global const float* in, __global float* out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = x * (x > 0 ? 1.0f : 0.1f);
}

void leaky_ref(__global const float* in, __global float* out) {
  for (int i = 0; i < 8; i++) out[i] = in[i] > 0 ? in[i] : in[i] / 10;
}

__constant float kReciprocals[4] = {1.0f, 1.0f / 2, 1.0f / 3, 1.0f / 4};

__kernel void mean(__global const float* in, __global const int* count, __global float* out) {
  int i = get_global_id(0);
  out[i] = in[i] * kReciprocals[count[i]];
}

void mean_ref(__global const float* in, __global const int* count, __global float* out) {
  for (int i = 0; i < 8; i++) out[i] = in[i] / (count[i] + 1);
}
