// Sums of small integers are exact in any order.
// check: --global 1 --buffer x=64 --buffer y=1 --against ref
// expect: proved

__kernel void k(__global const uchar* x, __global int* y) {
  float even = 0, odd = 0;
  for (int i = 0; i < 64; i += 2) {
    even += x[i];
    odd += x[i + 1];
  }
  *y = even + odd;
}
void ref(__global const uchar* x, __global int* y) {
  int sum = 0;
  for (int i = 0; i < 64; i++) sum += x[i];
  *y = sum;
}
