// A helper changes its own copy of a struct, and the result is taken.
// check: --kernel k --global 4 --buffer z=4 --against reference
// expect: proved

typedef struct {
  float re, im;
} Complex;

Complex square(Complex z) {
  float re = z.re * z.re - z.im * z.im;
  z.im *= 2 * z.re;
  z.re = re;
  return z;
}

__kernel void k(__global Complex *z) {
  Complex mine = z[get_global_id(0)];
  mine = square(mine);
  z[get_global_id(0)] = mine;
}

void reference(__global Complex *z) {
  for (int i = 0; i < 4; i++) {
    float a = z[i].re, b = z[i].im;
    z[i] = (Complex){(a + b) * (a - b), a * b + b * a};
  }
}
