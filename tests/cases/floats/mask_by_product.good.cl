// A range keeps the values that are masked out finite.
// check: --global 1 --buffer x=32 --buffer keep=32 --arg keep=0..1 --buffer y=1 --against ref --arg x=-1..1
// expect: proved

__kernel void k(__global const float* x, __global const int* keep, __global float* y) {
  float sum = 0;
  for (int i = 31; i >= 0; i--) sum += keep[i] * x[i];
  *y = sum;
}
void ref(__global const float* x, __global const int* keep, __global float* y) {
  float sum = 0;
  for (int i = 0; i < 32; i++)
    if (keep[i]) sum += x[i];
  *y = sum;
}
