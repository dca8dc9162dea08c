// Untyped buffers hold floats, and the kernel adds before it should.
// check: --kernel scale --global 16 --local 16 --buffer src=float:20 --buffer dst=float:16 --arg skip=16 --against scale_ref
// check: --kernel scale --global 16 --local 16 --buffer src=80 --buffer dst=64 --arg skip=16 --against scale_ref
// expect: wrong-result
__kernel void scale(__global const char *src, __global void *dst, ulong skip) {
  __global const float *x = (__global const float *)(src + skip);
  size_t i = get_global_id(0);
  ((__global float *)dst)[i] = (x[i] + 3) * 3;
}
void scale_ref(__global const float *src, __global float *dst) {
  for (int i = 0; i < 16; i++) dst[i] = 3 * src[i + 4] + 3;
}
