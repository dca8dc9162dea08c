// check: --global 8 --local 8 --buffer sets=8 --buffer out=8 --arg sets.count=0..16
// expect: division-by-zero
// One field of every struct in a buffer has a range, which lets a set be empty.
typedef struct { uint item[16]; uint count; } Set;
__kernel void pick(__global const Set *sets, __global uint *out, uint ticket) {
  size_t i = get_global_id(0);
  out[i] = sets[i].item[ticket % sets[i].count];
}
