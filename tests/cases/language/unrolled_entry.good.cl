// A switch jumps into an unrolled loop and copies exactly n words.
// check: --kernel k --global 1 --buffer in=8 --buffer out=8 --arg n=1..8 --against reference
// expect: proved

__kernel void k(__global const int *in, __global int *out, int n) {
  int rounds = (n + 2) / 3;
  switch (n % 3) {
    case 0:
      do {
        *out++ = *in++;
        case 2: *out++ = *in++;
        case 1: *out++ = *in++;
      } while (--rounds > 0);
  }
}

void reference(__global const int *in, __global int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i];
}
