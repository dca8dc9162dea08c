// Over the reals, fract needs no clamp below 1, and literal exponents make formulas.
// check: --kernel parts --global 1 --buffer v=3 --arg v=-9..9 --against parts_ref
// expect: proved

kernel void parts(global float *v) {
  float whole;
  v[0] = fract(v[0], &whole);
  v[1] = ldexp(v[1], 3);
  v[2] = pow(fabs(v[2]), 0.5f);
}

void parts_ref(global float *v) {
  v[0] -= floor(v[0]);
  v[1] *= 8;
  v[2] = sqrt(fabs(v[2]));
}
