// Conversions with each rounding, and reinterpretations.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

__global__ void conversions(const float* floats, const double* doubles,
                            const unsigned long long* words, unsigned long long* whole,
                            double* real) {
  const float f = operand(floats, 0);
  const double d = operand(doubles, 1);
  const unsigned long long w = operand(words, 0);
  Results<unsigned long long> putWhole(whole);
  putWhole(EACH_ROUNDING(__float2int, f), EACH_ROUNDING(__float2uint, f),
           EACH_ROUNDING(__float2ll, f), EACH_ROUNDING(__float2ull, f));
  putWhole(EACH_ROUNDING(__double2int, d), EACH_ROUNDING(__double2uint, d),
           EACH_ROUNDING(__double2ll, d), EACH_ROUNDING(__double2ull, d));
  putWhole(__float_as_int(f), __float_as_uint(f), __double_as_longlong(d), __double2hiint(d),
           __double2loint(d), __double_as_longlong(__hiloint2double(w >> 34, w)));
  Results<double> put(real);
  put(EACH_ROUNDING(__int2float, w), EACH_ROUNDING(__uint2float, w), EACH_ROUNDING(__ll2float, w),
      EACH_ROUNDING(__ull2float, w), EACH_ROUNDING(__double2float, d));
  put(EACH_ROUNDING(__ll2double, w), EACH_ROUNDING(__ull2double, w), __int2double_rn(w),
      __uint2double_rn(w));
}
