// The members of a struct argument are checked before they index.
// check: --kernel k --global 4 --buffer in=16 --buffer out=4
// expect: proved

typedef struct {
  char scale;
  int first[2];
} Window;

__kernel void k(__global const int *in, __global int *out, Window window) {
  int i = get_global_id(0), first = window.first[i & 1];
  if (first >= 0 && first <= 12) out[i] = in[first + i] ^ window.scale;
}
