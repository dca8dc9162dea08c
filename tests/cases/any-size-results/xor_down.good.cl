// A checksum that counts down.
// check: --kernel k --global 128 --local 32 --arg n=0..1000000000 --buffer in=n --buffer out=1 --against ref
// expect: proved
kernel void k(global const uint* in, int n, global uint* out) {
  uint s = 0;
  for (int i = n - 1 - (int)get_global_id(0); i >= 0; i -= 128) s ^= in[i] * (uint)(i + 1);
  atomic_xor(out, s);
}
void ref(global const uint* in, int n, global uint* out) {
  for (int i = 0; i < n; i++) *out ^= in[i] * (uint)(i + 1);
}
