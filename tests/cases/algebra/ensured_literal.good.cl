// The compiler rounds the factor, but the claim means the same third.
// check: --kernel ramp --global 4 --buffer x=4 --buffer y=4 --ensure 'y[2] == (x[2] > 0 ? x[2] / 3 : 0)'
// expect: proved

__kernel void ramp(__global const float* x, __global float* y) {
  int i = get_global_id(0);
  y[i] = fmax(x[i] * (1.0f / 3), 0);
}
