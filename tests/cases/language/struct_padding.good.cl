// A struct with padding is copied out once every member is set.
// check: --kernel k --global 4 --buffer out=4
// expect: proved

typedef struct {
  char tag;
  float3 at;
  short count[3];
} Item;

Item make(int id) {
  Item item;
  item.tag = id;
  item.at = (float3)(id, 0, 1);
  for (int i = 0; i < 3; i++) item.count[i] = i;
  return item;
}

__kernel void k(__global Item *out) { out[get_global_id(0)] = make(get_global_id(0)); }
