// Workloads in which the order of atomic operations is open.

// check: --kernel atomic_sum --global 65536 --local 256 --buffer in=65536 --buffer total=1 --against atomic_sum_ref
__kernel void atomic_sum(__global const uint* in, __global uint* total) {
  atomic_add(total, in[get_global_id(0)]);
}

void atomic_sum_ref(__global const uint* in, __global uint* total) {
  for (int i = 0; i < 65536; i++) *total += in[i];
}

// check: --kernel histogram --global 4096 --local 256 --buffer in=4096 --buffer bins=256 --arg n=4096
// check: --kernel histogram --global 256 --local 64 --buffer in=256 --buffer bins=256 --arg n=256 --against histogram_ref
__kernel void histogram(__global const uchar* in, __global uint* bins, int n) {
  __local uint own[256];
  for (int b = get_local_id(0); b < 256; b += get_local_size(0)) own[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) < n) atomic_inc(&own[in[get_global_id(0)]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int b = get_local_id(0); b < 256; b += get_local_size(0)) atomic_add(&bins[b], own[b]);
}

void histogram_ref(__global const uchar* in, __global uint* bins, int n) {
  for (int i = 0; i < n; i++) bins[in[i]]++;
}

// check: --kernel compaction --global 1024 --local 64 --buffer in=1024 --buffer out=1024 --buffer count=1 --arg count=0
__kernel void compaction(__global const int* in, __global int* out, __global uint* count) {
  int value = in[get_global_id(0)];
  if (value > 0) out[atomic_inc(count)] = value;
}

// check: --kernel cas_sum --global 64 --local 16 --buffer in=64 --buffer total=1 --against cas_sum_ref
__kernel void cas_sum(__global const float* in, __global float* total) {
  volatile __global uint* cell = (volatile __global uint*)total;
  float value = in[get_global_id(0)];
  uint seen = atomic_or(cell, 0), expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, as_uint(as_float(expected) + value));
  } while (seen != expected);
}

void cas_sum_ref(__global const float* in, __global float* total) {
  for (int i = 0; i < 64; i++) *total += in[i];
}
