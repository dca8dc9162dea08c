// The compiler rounds the factor, but the author wrote a third.
// check: --kernel third --global 4 --buffer x=4 --against third_ref
// expect: proved

__kernel void third(__global float* x) { x[get_global_id(0)] *= 1.0f / 3; }
void third_ref(__global float* x) {
  for (int i = 0; i < 4; i++) x[i] /= 3;
}
