// Counts keys in a table with linear probing.
// check: --global 64 --local 16 --buffer key=64 --buffer table=16 --arg table=0 --buffer count=16
// expect: proved
kernel void tally(global const uint* key, global uint* table, global uint* count) {
  const uint mine = key[get_global_id(0)];
  for (uint probe = 0; probe < 8; probe++) {
    const uint slot = (mine + probe) % 16;
    const uint found = atomic_cmpxchg(&table[slot], 0, mine);
    if (found == 0 || found == mine) {
      atomic_inc(&count[slot]);
      return;
    }
  }
}
