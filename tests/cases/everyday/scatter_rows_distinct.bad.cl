// check: --global 512 --local 64 --buffer rows=2048 --buffer slot=8 --buffer cache=4096 --arg slot=0..15 --arg pitch=256 --assume 'get_group_id(0) == 0 || slot[get_group_id(0) - 1] <= slot[get_group_id(0)]'
// expect: data-race
// Each group copies one row into the cache slot that a table names; two slots may be equal.
__kernel void put(__global const char *rows, __global const long *slot, __global char *cache, ulong pitch) {
  size_t g = get_group_id(0), l = get_local_id(0);
  ((__global float *)(cache + slot[g] * pitch))[l] = ((__global const float *)(rows + g * pitch))[l];
}
