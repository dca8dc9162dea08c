#include <clprove/model.hpp>

CLPROVE_MODEL(bitonic_sort) {
  const auto [n, width] =
      model.sweepTogether({"n", "width"}, {{1, 4}, {5, 4}, {8, 4}, {13, 4}, {21, 4}, {32, 16}});

  const auto keys = model.inout<int>("keys", n);
  const auto before = keys.snapshot();

  const int block = 2 * width;
  model.kernel("bitonic_sort.cl", "sort_blocks")
      .launch({groupsFor(n, block) * width}, {width}, keys, n, local<int>(block));
  for (int run = 2 * block; run / 2 < n; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      model.kernel("bitonic_sort.cl", "merge_step")
          .launch({roundUp(n, run) / 2}, anyLocalSize, keys, n, run, stride);
    }
  }

  for (int i = 1; i < n; ++i) model.ensure(keys[i - 1] <= keys[i]);

  // A permutation: any value is there as often as before.
  const auto any = model.scalar<int>("any");
  const auto isAny = [&](auto key) { return key == any; };
  model.ensure(countIf(keys, isAny) == countIf(before, isAny), "the copies of 'any' in keys");
}
