// 0.3333f is not what a third rounds to.
// check: --kernel third --global 4 --buffer x=4 --against third_ref
// expect: wrong-result

__kernel void third(__global float* x) { x[get_global_id(0)] *= 0.3333f; }
void third_ref(__global float* x) {
  for (int i = 0; i < 4; i++) x[i] /= 3;
}
