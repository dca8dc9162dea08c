// Nothing is found if the key is above the whole table.
// check: --global 2 --buffer table=16 --buffer keys=2
// expect: uninitialized-read
kernel void search(global const int* table, global int* keys) {
  int key = keys[get_global_id(0)], low = 0, high = 16, found;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < key) low = middle + 1; else high = found = middle;
  }
  keys[get_global_id(0)] = found;
}
