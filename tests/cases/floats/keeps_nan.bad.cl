// A claim that tests its input is about NaN too, which fmax drops.
// check: --global 4 --buffer x=4 --buffer y=4 --ensure 'isnan(y[get_global_id(0)]) == isnan(x[get_global_id(0)])'
// expect: wrong-result

__kernel void k(__global const float* x, __global float* y) {
  float v = x[get_global_id(0)];
  y[get_global_id(0)] = fmax(v, 0.0f);
}
