// Padding that a copy of a struct carries along is no result.
// check: --kernel k --global 1 --buffer a=2 --against plain
// expect: proved
typedef struct { char tag; int value; } Pair;
kernel void k(global Pair* a) {
  a[0].tag = a[1].tag;
  a[0].value = a[1].value;
}
void plain(global Pair* a) { a[0] = a[1]; }
