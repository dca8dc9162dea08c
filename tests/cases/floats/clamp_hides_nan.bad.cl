// In a row that is all masked, fmax hides the NaN of each difference, and the sum is 0.
// check: --global 1 --buffer x=4 --buffer m=4 --buffer y=4 --arg x=-10..10 --ensure 'isfinite(y[0])'
// expect: wrong-result
__kernel void k(__global const float* x, __global const int* m, __global float* y) {
  float s[4], mx = -INFINITY, sum = 0;
  for (int j = 0; j < 4; j++) {
    s[j] = m[j] ? x[j] : -INFINITY;
    mx = fmax(mx, s[j]);
  }
  for (int j = 0; j < 4; j++) {
    s[j] = exp(fmax(s[j] - mx, -200.0f));
    sum += s[j];
  }
  for (int j = 0; j < 4; j++) y[j] = s[j] / sum;
}
