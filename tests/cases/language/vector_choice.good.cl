// A leaky rectifier by ?: on vectors equals the scalar one.
// check: --kernel k --global 2 --buffer in=8 --buffer out=8 --against reference
// expect: proved

__kernel void k(__global const float *in, __global float *out) {
  float4 v = vload4(get_global_id(0), in);
  vstore4(v > 0.0f ? v : 0.5f * v, get_global_id(0), out);
}

void reference(__global const float *in, __global float *out) {
  for (int i = 0; i < 8; i++) out[i] = in[i] > 0.0f ? in[i] : in[i] / 2;
}
