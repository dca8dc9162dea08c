#include <algorithm>
#include <climits>
#include <clprove/model.hpp>
#include <string>
#include <vector>

#include "language.hpp"

using namespace clprove;

static void launchDot(Model& model, Language language, auto groups, int threads,
                      const Buffer<double>& a, const Buffer<double>& b, auto n,
                      const Buffer<double>& partial) {
  if (language == Language::Cuda) {
    const auto kernel = model.kernel("dot_product.cu").withSharedBytes(threads * sizeof(double));
    kernel.launchGrid({groups}, {threads}, a, b, n, partial);
  } else {
    model.kernel("dot_product.cl")
        .launch({groups * threads}, {threads}, a, b, n, local<double>(threads), partial);
  }
}

static void dotProductAtAllSizes(Model& model, Language language) {
  constexpr int kMostItems = 1 << 24;
  const int threads = model.sweep("T", powersOfTwoUpTo(256));
  const auto groups = model.size("groups", Between{1, kMostItems / 256});
  // The kernel's `int` must hold one stride past the end.
  const auto n = model.size("n", Between{0, INT_MAX - kMostItems + 1});
  const auto a = model.input<double>("a", n);
  const auto b = model.input<double>("b", n);
  const auto partial = model.output<double>("partial", groups);

  launchDot(model, language, groups, threads, a, b, n, partial);

  model.ensure(sum(partial) == sum(n, [&](auto i) { return a[i] * b[i]; }), "a . b");
}

// At most B groups of T work-items, on N = (B + 1) * K elements or on one of two large sizes.
static void proveDotProduct(Model& model, Language language) {
  if (model.sweepAlso("sizes", "all")) return dotProductAtAllSizes(model, language);

  const int blocks = model.sweep("B", {1, 2, 3, 4, 32});
  const int threads = model.sweep("T", blocks == 32 ? std::vector{256} : powersOfTwoUpTo(256));
  const int n = blocks == 32 ? model.sweep("N", {4096, 33792})
                             : (blocks + 1) * model.sweep("K", {1, 2, 3, 4});
  const int groups = std::min(blocks, groupsFor(n, threads));
  if (n <= 4096) model.audit();

  const auto dot = [&](const Buffer<double>& a, const Buffer<double>& b, const std::string& name) {
    const auto partial = model.output<double>(name, groups);
    launchDot(model, language, groups, threads, a, b, n, partial);
    return sum(partial);
  };

  const auto a = model.input<double>("a", n);
  const auto b = model.input<double>("b", n);
  model.ensure(dot(a, b, "partial") == sum(n, [&](int i) { return a[i] * b[i]; }), "a . b");

  std::vector<double> once(n);
  std::vector<double> twice(n);
  for (int i = 0; i < n; ++i) twice[i] = 2 * (once[i] = i);
  const auto ramps = dot(model.input<double>("i", once), model.input<double>("2i", twice), "parts");
  model.ensure(ramps == 2.0 * (n - 1) * n * (2 * n - 1) / 6, "i . 2i");

  if (groups * threads <= 4 && n <= 6) model.exploreAllSchedules();
}

CLPROVE_MODEL(dot_product) { proveDotProduct(model, Language::OpenCl); }
CLPROVE_MODEL(dot_product_cuda) { proveDotProduct(model, Language::Cuda); }
