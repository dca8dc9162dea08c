// c = a + b, with each work-item printing its id.
__kernel void vec_add(__global const int* a, __global const int* b, __global int* c) {
  const int i = get_global_id(0);
  printf("%d ", i);
  c[i] = a[i] + b[i];
}
