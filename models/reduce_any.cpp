#include <clprove/model.hpp>

CLPROVE_MODEL(reduce_any) {
  const int width = model.sweep("width", {1, 7, 12, 100});
  const auto [n, groups] =
      model.sweepTogether({"n", "groups"}, {{1, 1}, {13, 2}, {100, 3}, {5003, 17}});

  const auto in = model.input<float>("in", n);
  const auto parts = model.output<float>("parts", groups);
  const auto total = model.output<float>("total", 1);

  const auto reduce = model.kernel("reduce_any.cl");
  reduce.launch({groups * width}, {width}, in, n, local<float>(width), parts);
  reduce.launch({width}, {width}, parts, groups, local<float>(width), total);

  // Without the first claim, a kernel that subtracts would pass: its two launches cancel.
  model.ensure(sum(parts) == sum(in), "the sum of the parts");
  model.ensure(total[0] == sum(in));
}
