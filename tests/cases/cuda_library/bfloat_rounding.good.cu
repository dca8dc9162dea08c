// A float goes to the nearest bfloat16, and a tie to the even one.
// check: --grid 1 --block 1 --buffer bits=1 --arg bits=10000000..2000000000
// expect: proved
#include <cuda_bf16.h>

#include <cassert>

__global__ void narrow(const unsigned* bits) {
  const unsigned high = *bits >> 16, low = *bits & 0xffff;
  const unsigned wanted = high + (low > 0x8000 || (low == 0x8000 && high % 2));
  assert(__bfloat16_as_ushort(__float2bfloat16(__uint_as_float(*bits))) == wanted);
}
