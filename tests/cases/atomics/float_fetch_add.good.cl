// Float atomics give one sum and one maximum in any order, over the reals.
// check: --kernel total --global 64 --local 16 --std CL3.0 --buffer x=64 --buffer sum=2 --against total_ref
// expect: proved
__kernel void total(__global const float *x, __global atomic_float *sum) {
  float v = x[get_global_id(0)];
  atomic_fetch_add_explicit(&sum[0], 3 * v, memory_order_relaxed);
  atomic_fetch_sub_explicit(&sum[0], v, memory_order_relaxed);
  atomic_fetch_max(&sum[1], v);
}
void total_ref(__global const float *x, __global float *sum) {
  for (int i = 0; i < 64; i++) {
    sum[0] += 2 * x[i];
    sum[1] = fmax(sum[1], x[i]);
  }
}
