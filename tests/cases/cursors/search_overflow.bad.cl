// The comparison is of a difference that may overflow.
// check: --global 2 --buffer table=16 --buffer keys=2
// expect: proved+signed-overflow
kernel void search(global const int* table, global int* keys) {
  int key = keys[get_global_id(0)], low = 0, high = 16;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] - key < 0) low = middle + 1; else high = middle;
  }
  keys[get_global_id(0)] = low;
}
