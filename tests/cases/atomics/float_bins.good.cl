// A million weights are added to bins with float atomics.
// check: --global 1M --local 256 --std CL3.0 --buffer bin=1M --buffer weight=1M --buffer sum=100 --arg bin=0..99
// expect: proved
__kernel void weigh(__global const int *bin, __global const float *weight, __global atomic_float *sum) {
  size_t i = get_global_id(0);
  atomic_fetch_add_explicit(&sum[bin[i]], weight[i], memory_order_relaxed);
}
