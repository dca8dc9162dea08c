// Only the work-item that claims a slot of a hash table writes its value.
// check: --global 32 --local 8 --buffer key=32 --buffer table=64 --buffer value=64 --arg key=1..1000 --arg table=0
// expect: proved

__kernel void insert(__global const uint* key, __global uint* table, __global ulong* value) {
  uint k = key[get_global_id(0)];
  for (uint probe = 0; probe < 64; probe++) {
    uint slot = (k + probe) % 64;
    uint old = atomic_cmpxchg(&table[slot], 0, k);
    if (old == 0) {
      value[slot] = get_global_id(0);
      return;
    }
    if (old == k) return;
  }
}
