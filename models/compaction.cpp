#include <clprove/model.hpp>

CLPROVE_MODEL(compaction) {
  const int n = model.sweep("n", {1, 2, 3, 4, 101});
  if (n <= 3) model.exploreAllSchedules();

  const auto in = model.input<int>("in", n);
  const auto threshold = model.scalar<int>("threshold");
  const auto out = model.inout<int>("out", n);
  const auto count = model.inout<unsigned>("count", {0});
  const auto before = out.snapshot();

  model.kernel("compaction.cl").launch({roundUp(n, 4)}, anyLocalSize, in, n, threshold, out, count);

  const auto kept = countIf(in, [&](auto value) { return value > threshold; });
  model.ensure(count[0] == kept);
  if (n > 4) return;  // The order of the tickets makes what follows too hard for Z3.

  // A permutation: any value is in the packed part as often as it is among the kept elements.
  const auto any = model.scalar<int>("any");
  const auto packed = sum(n, [&](int i) { return cast<unsigned>(i < kept && out[i] == any); });
  model.ensure(packed == countIf(in, [&](auto value) { return value > threshold && value == any; }),
               "the copies of 'any' in out");

  for (int i = 0; i < n; ++i) {
    model.ensure(implies(i >= kept, out[i] == before[i]), "the rest of out is left alone");
  }
}
