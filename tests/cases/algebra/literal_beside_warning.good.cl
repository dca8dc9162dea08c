// The run that shows the warning also rounds 0.1f, which is no wrong result.
// check: --kernel tenth --global 4 --local 4 --buffer in=4 --buffer out=4 --buffer done=1 --arg in=1..2 --against tenth_ref
// expect: proved+benign-race

__kernel void tenth(__global const float* in, __global float* out, __global int* done) {
  out[get_global_id(0)] = in[get_global_id(0)] * 0.1f;
  *done = 1;
}

void tenth_ref(__global const float* in, __global float* out, __global int* done) {
  for (int i = 0; i < 4; i++) out[i] = in[i] / 10;
  *done = 1;
}
