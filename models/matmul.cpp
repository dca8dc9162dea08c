#include <climits>
#include <clprove/model.hpp>
#include <string>

#include "language.hpp"

using namespace clprove;

static void launchMatmul(Model& model, Language language, int tile, const Buffer<float>& a,
                         const Buffer<float>& b, auto m, auto n, auto k, const Buffer<float>& c) {
  if (language == Language::Cuda) {
    const auto matmul = model.kernel("matmul.cu", "matmul<" + std::to_string(tile) + ">");
    matmul.launchGrid({groupsFor(n, tile), groupsFor(m, tile)}, {tile, tile}, a, b, m, n, k, c);
  } else {
    const auto matmul = model.kernel("matmul.cl").withMacro("TILE", tile);
    matmul.launch({roundUp(n, tile), roundUp(m, tile)}, {tile, tile}, a, b, m, n, k, c);
  }
}

static void matmulAtAllSizes(Model& model, Language language) {
  const int tile = model.sweep("tile", {4, 16});
  // A CUDA grid has at most 65,535 rows of blocks.
  const auto m = model.size("m", Between{1, language == Language::Cuda ? 65535 * tile : INT_MAX});
  const auto n = model.size("n", Between{1, INT_MAX});
  // The kernel's `int` must hold one tile past the end.
  const auto k = model.size("k", Between{1, INT_MAX - tile});
  const auto cells = [&](auto rows, auto cols) {
    model.assume(cast<long>(rows) * cols <= INT_MAX, "an int can index each matrix");
    return cast<long>(rows) * cols;
  };

  const auto a = model.input<float>("a", cells(m, k));
  const auto b = model.input<float>("b", cells(k, n));
  const auto c = model.output<float>("c", cells(m, n));

  launchMatmul(model, language, tile, a, b, m, n, k, c);

  model.forEach(m, [&](auto row) {
    model.forEach(n, [&](auto col) {
      model.ensure(c[row * n + col] ==
                   sum(k, [&](auto i) { return a[row * k + i] * b[i * n + col]; }));
    });
  });
}

static void proveMatmul(Model& model, Language language) {
  if (model.sweepAlso("sizes", "all")) return matmulAtAllSizes(model, language);

  const auto [m, n, k, tile] = model.sweepTogether(
      {"m", "n", "k", "tile"}, {{1, 1, 1, 4}, {4, 8, 4, 4}, {5, 7, 10, 4}, {17, 20, 33, 16}});

  const auto a = model.input<float>("a", m * k);
  const auto b = model.input<float>("b", k * n);
  const auto c = model.output<float>("c", m * n);

  launchMatmul(model, language, tile, a, b, m, n, k, c);

  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      Value<float> product = 0;
      for (int i = 0; i < k; ++i) product += a[row * k + i] * b[i * n + col];
      model.ensure(c[row * n + col] == product);
    }
  }
}

CLPROVE_MODEL(matmul) { proveMatmul(model, Language::OpenCl); }
CLPROVE_MODEL(matmul_cuda) { proveMatmul(model, Language::Cuda); }
