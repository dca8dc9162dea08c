// The geometric functions are as accurate as OpenCL 3.0 requires.
// check: --global 1 --buffer x=2 --buffer y=1 --arg x=-4..4 --against ref --rtol 1e-5 --atol 1e-3 --ensure 'isfinite(y[get_global_id(0)])'
// expect: proved

__kernel void k(__global const float4* x, __global float* y) { *y = dot(x[0], x[1]); }
void ref(__global const float4* x, __global float* y) {
  float4 p = x[0] * x[1];
  *y = p.x + p.y + p.z + p.w;
}
