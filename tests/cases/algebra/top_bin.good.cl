// The bin is clamped to the last one.
// check: --kernel count --global 8 --buffer x=8 --buffer bins=16
// expect: proved

__kernel void count(__global const float* x, __global uint* bins, float low, float high) {
  float v = x[get_global_id(0)];
  if (v >= low && v < high) atomic_inc(&bins[clamp((int)((v - low) / (high - low) * 16), 0, 15)]);
}
