// A list in a struct overflows into the member after it.
// check: --kernel k --global 2 --buffer lists=2
// expect: out-of-bounds

typedef struct {
  int items[4];
  uint count;
} List;

__kernel void k(__global List *lists) {
  __global List *list = lists + get_global_id(0);
  if (list->count <= 4) list->items[list->count++] = 1;
}
