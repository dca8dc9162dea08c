// The probe of a 16-bit float. It needs `Number`, `Pair`, and NAMED to spell their functions.
#define TO(from)          \
  NAMED(__##from##2, _rn) \
  (n), NAMED(__##from##2, _rz)(n), NAMED(__##from##2, _ru)(n), NAMED(__##from##2, _rd)(n)
#define FROM(to)        \
  NAMED(__, 2##to##_rn) \
  (a), NAMED(__, 2##to##_rz)(a), NAMED(__, 2##to##_ru)(a), NAMED(__, 2##to##_rd)(a)
#define TESTS(before, after, a, b)                                                  \
  before##eq##after(a, b), before##ne##after(a, b), before##lt##after(a, b),        \
      before##le##after(a, b), before##gt##after(a, b), before##ge##after(a, b),    \
      before##equ##after(a, b), before##neu##after(a, b), before##ltu##after(a, b), \
      before##leu##after(a, b), before##gtu##after(a, b), before##geu##after(a, b)

__global__ void narrow(const unsigned short* in, const float* floats, const double* doubles,
                       const unsigned long long* words, float* real, unsigned long long* whole) {
  const Number a = NAMED(__ushort_as_, )(operand(in, 0)), b = NAMED(__ushort_as_, )(operand(in, 1)),
               c = NAMED(__ushort_as_, )(operand(in, 2));
  const Pair p(a, b), q(b, c);
  Results<float> put(real);
  put(a + b, a - b, a * b, -a, __habs(a), __hmin(a, b), __hmax(a, b), __hmin_nan(a, b),
      __hmax_nan(a, b));
  put(__hadd_rn(a, b), __hadd_sat(a, b), __hsub_sat(a, b), __hmul_sat(a, b), __hfma(a, b, c),
      __hfma_sat(a, b, c), __hfma_relu(a, b, c), hceil(a), hfloor(a), htrunc(a), hrint(a), a / b);
  put((p + q).x, (p - q).y, (p * q).x, __hfma2(p, q, p).y, __hneg2(p).y, __habs2(p).x,
      __hmax2(p, q).y, __hlt2(p, q).x, __hisnan2(p).y, __low2float(p), __high2float(p),
      __lowhigh2highlow(p).x, NAMED(__lows2, 2)(p, q).y, NAMED(__highs2, 2)(p, q).x);
  {
    const float n = operand(floats, 0);
    put(TO(float), NAMED(__floats2, 2_rn)(0, n).y, NAMED(__double2, )(operand(doubles, 1)));
  }
  const unsigned long long n = operand(words, 0);
  put(TO(short), TO(ushort), TO(int), TO(uint), TO(ll), TO(ull));

  Results<unsigned long long> putWhole(whole);
  putWhole(FROM(short), FROM(ushort), FROM(int), FROM(uint), FROM(ll), FROM(ull));
  putWhole(TESTS(__h, , a, b), TESTS(__hb, 2, p, q), TESTS(__h, 2_mask, p, q));
  putWhole(__hisnan(a), __hisinf(a), a == b, a != b, a < b, p == q, p != q, int(a), bool(a),
           NAMED(__, _as_ushort)(a));
}
