// Waives a race, and then divides by what it touched.
// check: --global 2 --local 2 --buffer a=1 --buffer out=2
// expect: unknown|division-by-zero

__kernel void guess(__global int* a, __global int* out) {
  a[0] = get_local_id(0);  // clprove: allow data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = 10 / a[0];
}
