// The axes of a tensor change places.
// check: --kernel k --global '(a*b*c+63)/64*64' --local 64 --arg a=1..1000 --arg b=1..1000 --arg c=1..1000 --buffer in=a*b*c --buffer out=a*b*c --against ref
// expect: proved
kernel void k(global const float* in, global float* out, int a, int b, int c) {
  int i = get_global_id(0);
  if (i >= a * b * c) return;
  int z = i % c, y = i / c % b, x = i / (b * c);
  out[(z * a + x) * b + y] = in[i];
}
void ref(global const float* in, global float* out, int a, int b, int c) {
  for (int x = 0; x < a; x++)
    for (int y = 0; y < b; y++)
      for (int z = 0; z < c; z++) out[(z * a + x) * b + y] = in[(x * b + y) * c + z];
}
