// A slope that is two floats away from a tenth is not read as a tenth.
// check: --kernel leaky --global 8 --buffer in=8 --buffer out=8 --against leaky_ref
// expect: wrong-result

__kernel void leaky(__global const float* in, __global float* out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = x * (x > 0 ? 1.0f : 0.100000016f);
}

void leaky_ref(__global const float* in, __global float* out) {
  for (int i = 0; i < 8; i++) out[i] = in[i] > 0 ? in[i] : in[i] / 10;
}
