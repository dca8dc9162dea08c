void total_ref(__global const int* in, __global int* out, int n) {
  for (int group = 0; group * WIDTH < n; group++) out[group] = 0;
  for (int i = 0; i < n; i++) out[i / WIDTH] += in[i];
}
