#include <clprove/model.hpp>
#include <cstdint>

CLPROVE_MODEL(histogram) {
  const auto [n, bins, groups, width] = model.sweepTogether(
      {"n", "bins", "groups", "width"}, {{1, 5, 1, 3}, {14, 5, 2, 3}, {70, 256, 2, 16}});

  const auto in = model.input<std::uint8_t>("in", n);
  const auto counts = model.inout<unsigned>("counts", bins);
  const auto before = counts.snapshot();

  const auto histogram = model.kernel("histogram.cl").withMacro("BINS", bins);
  histogram.launch({groups * width}, {width}, in, n, counts);

  const auto binOf = [bins = bins](Value<std::uint8_t> value) { return value % bins; };
  for (int k = 0; k < bins; ++k) {
    model.ensure(counts[k] == before[k] + countIf(in, [&](auto v) { return binOf(v) == k; }));
  }
}
