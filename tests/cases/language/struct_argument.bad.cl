// A member of a struct argument may be negative.
// check: --kernel k --global 4 --buffer in=16 --buffer out=4
// expect: out-of-bounds

typedef struct {
  char scale;
  int first[2];
} Window;

__kernel void k(__global const int *in, __global int *out, Window window) {
  int i = get_global_id(0), first = window.first[i & 1];
  if (first <= 12) out[i] = in[first + i] ^ window.scale;
}
