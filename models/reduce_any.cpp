#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void reduceAnyAtAllSizes(Model& model) {
  constexpr int kMostItems = 1 << 24;
  const int width = model.sweep("width", {1, 7, 12, 100});
  const auto groups = model.size("groups", Between{1, kMostItems / 128});
  // The kernel's `int` must hold one stride past the end.
  const auto n = model.size("n", Between{0, INT_MAX - kMostItems + 1});
  const auto in = model.input<float>("in", n);
  const auto parts = model.output<float>("parts", groups);
  const auto total = model.output<float>("total", 1);

  const auto reduce = model.kernel("reduce_any.cl");
  reduce.launch({groups * width}, {width}, in, n, local<float>(width), parts);
  reduce.launch({width}, {width}, parts, groups, local<float>(width), total);

  model.ensure(sum(parts) == sum(in), "the sum of the parts");
  model.ensure(total[0] == sum(in));
}

CLPROVE_MODEL(reduce_any) {
  if (model.sweepAlso("sizes", "all")) return reduceAnyAtAllSizes(model);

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
