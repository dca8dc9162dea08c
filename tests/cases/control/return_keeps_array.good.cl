// Returns from a loop on data; the paths that go on still have their private array.
// check: --global 1 --buffer in=4 --buffer out=1
// expect: proved

kernel void k(global const uint* in, global uint* out) {
  uint z = 0, y = in[2];
  uint a[4] = {0};
  for (uint i = 0; i < (in[0] & 3u); ++i) {
    y += i;
    if (in[1] < 5) break;
    if (in[3] != y) return;
  }
  if (z == 7u) goto skip;
  { uint* p = in[1] > 9 ? &z : a; *p += 1; }
skip:
  out[0] = z;
}
