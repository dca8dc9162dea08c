#include <clprove/model.hpp>
#include <vector>

using namespace clprove;

static void reductionAtAllSizes(Model& model) {
  const int width = model.sweep("width", powersOfTwoUpTo(256));
  const auto groups = model.size("groups", Between{1L, 1L << 30});
  const auto in = model.input<int>("in", groups * width);
  const auto out = model.output<int>("out", groups);

  model.kernel("reduction.cl").launch({groups * width}, {width}, in, local<int>(width), out);

  model.forEach(
      groups, [&](auto group) { model.ensure(out[group] == sum(in.slice(group * width, width))); });
}

CLPROVE_MODEL(reduction) {
  if (model.sweepAlso("sizes", "all")) return reductionAtAllSizes(model);

  const auto reduction = model.kernel("reduction.cl");
  const int width = model.sweep("width", powersOfTwoUpTo(256));
  const int groups = model.sweep("groups", width <= 4    ? allFrom(1, 4 / width, {16})
                                           : width < 256 ? std::vector{16}
                                                         : std::vector{16, 256});
  const int n = groups * width;
  if (n <= 4096) model.audit();
  if (n <= 4) model.exploreAllSchedules();

  const auto in = model.input<int>("in", n);
  const auto out = model.output<int>("out", groups);
  reduction.launch({n}, {width}, in, local<int>(width), out);
  for (int group = 0; group < groups; ++group) {
    model.ensure(out[group] == sum(in.slice(group * width, width)));
  }

  if (width == 16) {
    const auto ones = model.input<int>("ones", std::vector(256, 1));
    const auto sums = model.output<int>("sums", 16);
    reduction.launch({256}, {16}, ones, local<int>(16), sums);
    for (const auto total : sums) model.ensure(total == 16);
  }
}
