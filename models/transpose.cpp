#include <climits>
#include <clprove/model.hpp>

using namespace clprove;

static void transposeAtAllSizes(Model& model) {
  const int tile = model.sweep("tile", {4, 16});
  const auto rows = model.size("rows", Between{1, INT_MAX});
  const auto cols = model.size("cols", Between{1, INT_MAX});
  const auto cells = cast<long>(rows) * cols;
  model.assume(cells <= INT_MAX, "rows * cols fits in an int");

  const auto in = model.input<float>("in", cells);
  const auto out = model.output<float>("out", cells);

  const auto transpose = model.kernel("transpose.cl").withMacro("TILE", tile);
  transpose.launch({roundUp(cols, tile), roundUp(rows, tile)}, {tile, tile}, in, rows, cols, out);

  model.forEach(rows, [&](auto row) {
    model.forEach(cols,
                  [&](auto col) { model.ensure(out[col * rows + row] == in[row * cols + col]); });
  });
}

CLPROVE_MODEL(transpose) {
  if (model.sweepAlso("sizes", "all")) return transposeAtAllSizes(model);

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
