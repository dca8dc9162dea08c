#include <clprove/model.hpp>
#include <vector>

CLPROVE_MODEL(lookback_scan) {
  const auto [n, width] =
      model.sweepTogether({"n", "width"}, {{1, 1}, {2, 1}, {10, 3}, {33, 4}, {1000, 64}});
  if (n <= 2) model.exploreAllSchedules();
  const int tiles = (n + width - 1) / width;

  const auto data = model.inout<unsigned>("data", n);
  const auto before = data.snapshot();
  const auto next = model.inout<int>("next", {0});
  const auto status = model.inout<int>("status", std::vector<int>(tiles));
  const auto own = model.output<unsigned>("own", tiles);
  const auto upto = model.output<unsigned>("upto", tiles);

  model.kernel("lookback_scan.cl")
      .withOption("-cl-std=CL3.0")
      .launch({tiles * width}, {width}, data, n, local<unsigned>(width), next, status, own, upto);

  Value<unsigned> prefix = 0;
  for (int i = 0; i < n; ++i) {
    prefix += before[i];
    model.ensure(data[i] == prefix);
  }
}
