// Structs pass through local memory with no barrier.
// check: --kernel k --global 4 --local 4 --buffer out=4
// expect: data-race

typedef struct {
  char tag;
  float3 at;
  short count[3];
} Item;

__kernel void k(__global Item *out) {
  __local Item shared[4];
  int me = get_local_id(0);
  Item mine;
  mine.tag = me;
  mine.at = 0.0f;
  mine.count[0] = mine.count[1] = mine.count[2] = me;
  shared[me] = mine;
  out[me] = shared[3 - me];
}
