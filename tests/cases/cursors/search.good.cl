// A binary search.
// check: --global 2 --buffer table=16 --buffer keys=2
// expect: proved
kernel void search(global const int* table, global int* keys) {
  int key = keys[get_global_id(0)], low = 0, high = 16;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < key) low = middle + 1; else high = middle;
  }
  keys[get_global_id(0)] = low;
}
