// The ranges of two lanes bound the error of their quotient; the other lanes are not read.
// check: --kernel divide --global 4 --buffer p=4 --buffer out=4 --arg p.x=0..1 --arg p.w=1..2 --against divide_ref --rtol 1e-5 --atol 1e-30
// expect: proved
__kernel void divide(__global const float4 *p, __global float *out) {
  size_t i = get_global_id(0);
  out[i] = p[i].x / p[i].w;
}
void divide_ref(__global const float4 *p, __global float *out) {
  for (int i = 0; i < 4; i++) out[i] = p[i].x * (1 / p[i].w);
}
