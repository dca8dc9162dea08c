// A loop over the whole grid, for any length up to 100,000; its stride is that of one group.
// check: --global 1024 --local 64 --arg n=0..100000 --buffer x=n --buffer y=n
// expect: data-race
kernel void add(global const float* x, global float* y, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0) - 64) y[i] += x[i];
}
