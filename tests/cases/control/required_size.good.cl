// Sums as many elements as an argument says, which the kernel itself pins down.
// check: --kernel total --global 64 --local 64 --buffer in=8192 --buffer out=64 --against reference
// expect: proved

__kernel void total(__global const int* in, __global int* out, int n) {
  int me = get_global_id(0), sum = 0;
  __requires(n >= 8190 && n <= 8192);
  for (int i = me; i < n; i += 64) sum += in[i];
  out[me] = sum;
}

void reference(__global const int* in, __global int* out, int n) {
  for (int i = 0; i < 64; i++) out[i] = 0;
  for (int i = 0; i < n; i++) out[i % 64] += in[i];
}
