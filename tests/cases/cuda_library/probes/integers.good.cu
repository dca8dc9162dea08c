// The integer intrinsics.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#define BOTH(f) f##2(a, b), f##4(a, b)
#define SIGNS(f) BOTH(f##s), BOTH(f##u)

__global__ void integers(const unsigned long long* in, unsigned long long* out) {
  const unsigned long long x = operand(in, 0), y = operand(in, 1);
  const unsigned a = x, b = y, c = operand(in, 2);
  const int i = a, j = b, k = c;
  Results<unsigned long long> put(out);
  put(min(i, j), max(i, j), min(a, b), max(i, b), min(x, y), llmax(x, y), abs(i | 1), llabs(x | 1));
  put(__popc(a), __popcll(x), __clz(i), __clzll(x), __ffs(i), __ffsll(x), __brev(a), __brevll(x));
  put(__mul24(i, j), __umul24(a, b), __mulhi(i, j), __umulhi(a, b), __mul64hi(x, y),
      __umul64hi(x, y));
  put(__hadd(i, j), __uhadd(a, b), __rhadd(i, j), __urhadd(a, b), __sad(i, j, c), __usad(a, b, c));
  put(__funnelshift_l(a, c, b), __funnelshift_lc(a, c, b), __funnelshift_r(a, c, b),
      __funnelshift_rc(a, c, b), __byte_perm(a, c, b));
  put(__dp4a(i, j, k), __dp4a(a, b, c), __dp2a_lo(i, j, k), __dp2a_lo(a, b, c), __dp2a_hi(i, j, k),
      __dp2a_hi(a, b, c));
  put(BOTH(__vadd), BOTH(__vsub), BOTH(__vaddss), BOTH(__vaddus), BOTH(__vsubss), BOTH(__vsubus));
  put(SIGNS(__vabsdiff), SIGNS(__vmin), SIGNS(__vmax), SIGNS(__vavg), SIGNS(__vsad),
      BOTH(__vhaddu));
  put(BOTH(__vcmpeq), BOTH(__vcmpne), SIGNS(__vcmpge), SIGNS(__vcmpgt), SIGNS(__vcmple),
      SIGNS(__vcmplt));
  put(BOTH(__vseteq), BOTH(__vsetne), SIGNS(__vsetge), SIGNS(__vsetgt), SIGNS(__vsetle),
      SIGNS(__vsetlt));
  put(__vneg2(a), __vneg4(a), __vnegss2(a), __vnegss4(a), __vabs2(a), __vabs4(a), __vabsss2(a),
      __vabsss4(a));
}
