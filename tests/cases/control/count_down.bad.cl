// Counts an unsigned index down past zero, and would go on for billions of iterations.
// check: --global 2 --local 2 --buffer in=8 --buffer out=2
// expect: out-of-bounds

__kernel void total(__global const int* in, __global int* out) {
  int sum = 0;
  for (uint k = 7; k != 0; k -= 2) sum += in[k];
  out[get_global_id(0)] = sum;
}
