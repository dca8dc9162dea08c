// Two finite floats can add up to an infinity.
// check: --global 4 --buffer x=4 --buffer y=4 --ensure 'isfinite(y[get_global_id(0)])'
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = v + v;
}
