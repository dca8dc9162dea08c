#include <algorithm>
#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void stencilAtAllSizes(Model& model) {
  const auto [tile, radius] = model.sweepTogether({"tile", "radius"}, {{4, 1}, {2, 3}, {16, 2}});
  const int taps = 2 * radius + 1;
  // The kernel's `int` must hold the halo of the last tile.
  const auto rows = model.size("rows", Between{1, INT_MAX - tile - 2 * radius});
  const auto cols = model.size("cols", Between{1, INT_MAX - tile - 2 * radius});
  const auto cells = cast<long>(rows) * cols;
  model.assume(cells <= INT_MAX, "rows * cols fits in an int");

  const auto in = model.input<float>("in", cells);
  const auto weights = model.input<float>("weights", taps * taps);
  const auto out = model.output<float>("out", cells);

  model.kernel("stencil.cl")
      .withMacro("TILE", tile)
      .withMacro("RADIUS", radius)
      .launch({roundUp(cols, tile), roundUp(rows, tile)}, {tile, tile}, in, rows, cols, weights,
              out);

  model.forEach(rows, [&, radius = radius](auto row) {
    model.forEach(cols, [&](auto col) {
      const auto weighted = [&](int tap) {
        const auto r = min(max(row + tap / taps - radius, 0), rows - 1);
        const auto c = min(max(col + tap % taps - radius, 0), cols - 1);
        return weights[tap] * in[r * cols + c];
      };
      model.ensure(out[row * cols + col] == sum(taps * taps, weighted));
    });
  });
}

CLPROVE_MODEL(stencil) {
  if (model.sweepAlso("sizes", "all")) return stencilAtAllSizes(model);

  const auto [rows, cols, tile, radius] = model.sweepTogether(
      {"rows", "cols", "tile", "radius"},
      {{1, 1, 4, 1}, {4, 8, 4, 1}, {7, 10, 4, 1}, {5, 3, 2, 3}, {17, 35, 16, 2}});
  const int taps = 2 * radius + 1;

  const auto in = model.input<float>("in", rows * cols);
  const auto weights = model.input<float>("weights", taps * taps);
  const auto out = model.output<float>("out", rows * cols);

  model.kernel("stencil.cl")
      .withMacro("TILE", tile)
      .withMacro("RADIUS", radius)
      .launch({roundUp(cols, tile), roundUp(rows, tile)}, {tile, tile}, in, rows, cols, weights,
              out);

  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      Value<float> weighted = 0;
      for (int tap = 0; tap < taps * taps; ++tap) {
        const int r = std::clamp(row + tap / taps - radius, 0, rows - 1);
        const int c = std::clamp(col + tap % taps - radius, 0, cols - 1);
        weighted += weights[tap] * in[r * cols + c];
      }
      model.ensure(out[row * cols + col] == weighted);
    }
  }
}
