// A bounded field is bounded however it is reached.
// check: --global 4 --local 4 --buffer sets=4 --buffer out=4 --arg sets.count=1..3
// check: --global 4 --local 4 --buffer sets=4 --buffer out=4 --arg sets.count=1..3 --disable summaries
// expect: proved
typedef struct { uint item[3]; uint count; uint spare; } Set;
__kernel void share(__global const Set *sets, __global uint *out, uint which) {
  __global const uint *words = (__global const uint *)sets;
  out[get_global_id(0)] = 100 / words[which % 4 * 5 + 3];
}
