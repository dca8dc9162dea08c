// 0.3333f is not what a third rounds to.
// check: --kernel ramp --global 4 --buffer x=4 --buffer y=4 --ensure 'y[2] == (x[2] > 0 ? x[2] / 3 : 0)'
// expect: wrong-result

__kernel void ramp(__global const float* x, __global float* y) {
  int i = get_global_id(0);
  y[i] = fmax(x[i] * (0.3333f), 0);
}
