// Weights are added to bins with plain accesses.
// check: --global 1M --local 256 --std CL3.0 --buffer bin=1M --buffer weight=1M --buffer sum=100 --arg bin=0..99
// expect: data-race
__kernel void weigh(__global const int *bin, __global const float *weight, __global atomic_float *sum) {
  size_t i = get_global_id(0);
  ((__global float *)sum)[bin[i]] += weight[i];
}
