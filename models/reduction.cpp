#include <clprove/model.hpp>
#include <vector>

#include "language.hpp"

using namespace clprove;

static void reduce(Model& model, Language language, auto groups, int width, const Buffer<int>& in,
                   const Buffer<int>& out) {
  if (language == Language::Cuda) {
    const auto kernel = model.kernel("reduction.cu").withSharedBytes(width * sizeof(int));
    kernel.launchGrid({groups}, {width}, in, out);
  } else {
    model.kernel("reduction.cl").launch({groups * width}, {width}, in, local<int>(width), out);
  }
}

static void reductionAtAllSizes(Model& model, Language language) {
  const int width = model.sweep("width", powersOfTwoUpTo(256));
  const auto groups = model.size("groups", Between{1L, 1L << 30});
  const auto in = model.input<int>("in", groups * width);
  const auto out = model.output<int>("out", groups);

  reduce(model, language, groups, width, in, out);

  model.forEach(
      groups, [&](auto group) { model.ensure(out[group] == sum(in.slice(group * width, width))); });
}

static void proveReduction(Model& model, Language language) {
  if (model.sweepAlso("sizes", "all")) return reductionAtAllSizes(model, language);

  const int width = model.sweep("width", powersOfTwoUpTo(256));
  const int groups = model.sweep("groups", width <= 4    ? allFrom(1, 4 / width, {16})
                                           : width < 256 ? std::vector{16}
                                                         : std::vector{16, 256});
  const int n = groups * width;
  if (n <= 4096) model.audit();
  if (n <= 4) model.exploreAllSchedules();

  const auto in = model.input<int>("in", n);
  const auto out = model.output<int>("out", groups);
  reduce(model, language, groups, width, in, out);
  for (int group = 0; group < groups; ++group) {
    model.ensure(out[group] == sum(in.slice(group * width, width)));
  }

  if (width == 16) {
    const auto ones = model.input<int>("ones", std::vector(256, 1));
    const auto sums = model.output<int>("sums", 16);
    reduce(model, language, 16, 16, ones, sums);
    for (const auto total : sums) model.ensure(total == 16);
  }
}

CLPROVE_MODEL(reduction) { proveReduction(model, Language::OpenCl); }
CLPROVE_MODEL(reduction_cuda) { proveReduction(model, Language::Cuda); }
