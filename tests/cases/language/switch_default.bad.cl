// One value of a switch sets no result.
// check: --kernel k --global 4 --buffer op=4 --buffer out=4
// expect: uninitialized-read

enum Op { kKeep, kTwice, kOnce, kClear };

__kernel void k(__global const uint *op, __global uint *out) {
  size_t i = get_global_id(0);
  uint v = out[i], result;
  switch (op[i] % 5) {
    case kTwice: v *= 2;
    case kOnce: v *= 2;
    case kKeep: result = v; break;
    case kClear: result = 0;
  }
  out[i] = result;
}
