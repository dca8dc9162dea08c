// A value just below `high` can round into a seventeenth bin.
// check: --kernel count --global 8 --buffer x=8 --buffer bins=16
// expect: out-of-bounds

__kernel void count(__global const float* x, __global uint* bins, float low, float high) {
  float v = x[get_global_id(0)];
  if (v >= low && v < high) atomic_inc(&bins[clamp((int)((v - low) / (high - low) * 16), 0, 16)]);
}
