// A list in a struct is appended to only while it has room.
// check: --kernel k --global 2 --buffer lists=2
// expect: proved

typedef struct {
  int items[4];
  uint count;
} List;

__kernel void k(__global List *lists) {
  __global List *list = lists + get_global_id(0);
  if (list->count < 4) list->items[list->count++] = 1;
}
