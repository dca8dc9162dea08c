// The kernel lacks the reference's test.
// check: --kernel ratio --global 1 --buffer x=2 --buffer out=1 --against ratio_ref
// expect: wrong-result

__kernel void ratio(__global const float* x, __global float* out) { out[0] = x[0] / x[1]; }
void ratio_ref(__global const float* x, __global float* out) {
  float ratio = x[0] / x[1];
  out[0] = isfinite(ratio) ? ratio : 0;
}
