#include <clprove/model.hpp>

CLPROVE_MODEL(last_group_sum) {
  const auto [n, groups, width] = model.sweepTogether(
      {"n", "groups", "width"}, {{1, 1, 1}, {5, 2, 2}, {3, 3, 1}, {37, 7, 4}, {10000, 64, 64}});
  if (groups * width <= 4) model.exploreAllSchedules();

  const auto in = model.input<float>("in", n);
  const auto parts = model.output<float>("parts", groups);
  const auto done = model.inout<unsigned>("done", {0});
  const auto total = model.output<float>("total", 1);

  model.kernel("last_group_sum.cl")
      .withOption("-cl-std=CL3.0")
      .launch({groups * width}, {width}, in, n, local<float>(width), parts, done, total);

  model.ensure(total[0] == sum(in));
  model.ensure(done[0] == 0U);
}
