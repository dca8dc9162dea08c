#include <clprove/model.hpp>

CLPROVE_MODEL(transpose) {
  const auto [rows, cols, tile] = model.sweepTogether(
      {"rows", "cols", "tile"}, {{1, 1, 4}, {1, 9, 4}, {8, 4, 4}, {7, 10, 4}, {33, 50, 16}});

  const auto in = model.input<float>("in", rows * cols);
  const auto out = model.output<float>("out", cols * rows);

  const auto transpose = model.kernel("transpose.cl").withMacro("TILE", tile);
  transpose.launch({roundUp(cols, tile), roundUp(rows, tile)}, {tile, tile}, in, rows, cols, out);

  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col)
      model.ensure(out[col * rows + row] == in[row * cols + col]);
  }
}
