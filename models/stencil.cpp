#include <algorithm>
#include <clprove/model.hpp>

CLPROVE_MODEL(stencil) {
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
