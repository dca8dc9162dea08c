// Many products of long sums over the same members, as in a variance: multiplied out one by one,
// n of them would take n^3 steps. The product of two runs is a rectangle in one table of
// coefficients instead.

#include <algorithm>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxCuts = 2100;

/// Coefficients for each pair of stretches between cuts. Rectangles are added by their corners.
class Grid {
 public:
  Grid(std::vector<std::uint32_t> cuts, Ring ring)
      : cuts_(std::move(cuts)), ring_(ring), cells_(cuts_.size() * cuts_.size()) {}

  void add(const Run& rows, const Run& columns, Coefficient value) {
    const std::size_t top = placeOf(rows.first);
    const std::size_t bottom = placeOf(rows.first + rows.count);
    const std::size_t left = placeOf(columns.first);
    const std::size_t right = placeOf(columns.first + columns.count);
    raise(top, left, value);
    raise(bottom, right, value);
    raise(top, right, ring_.negate(value));
    raise(bottom, left, ring_.negate(value));
  }

  /// Turns the corners into coefficients.
  void accumulate() {
    for (std::size_t row = 0; row < cuts_.size(); ++row) {
      Coefficient level = 0;
      for (std::size_t column = 0; column < cuts_.size(); ++column) {
        level = ring_.add(level, at(row, column));
        at(row, column) = row == 0 ? level : ring_.add(level, at(row - 1, column));
      }
    }
  }

  [[nodiscard]] const std::vector<std::uint32_t>& cuts() const { return cuts_; }
  Coefficient& at(std::size_t row, std::size_t column) {
    return cells_[row * cuts_.size() + column];
  }

 private:
  [[nodiscard]] std::size_t placeOf(std::uint32_t rank) const {
    return std::ranges::lower_bound(cuts_, rank) - cuts_.begin();
  }
  void raise(std::size_t row, std::size_t column, Coefficient value) {
    at(row, column) = ring_.add(at(row, column), value);
  }

  std::vector<std::uint32_t> cuts_;
  Ring ring_;
  std::vector<Coefficient> cells_;
};

}  // namespace

/// For products of two sums each. False, with nothing added, where a grid would not pay.
bool Algebra::addByGrid(Collector& sum, std::span<const Product> products) {
  std::size_t direct = 0;
  std::size_t rectangles = 0;
  std::vector<std::uint32_t> cuts;
  for (const Product& product : products) {
    direct += summandCount(product.x) * summandCount(product.y);
    rectangles += table_.runs(product.x).size() * table_.runs(product.y).size();
    for (const Expr factor : {product.x, product.y}) {
      for (const Run& run : table_.runs(factor))
        cuts.insert(cuts.end(), {run.first, run.first + run.count});
    }
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  const std::size_t span = cuts.back() - cuts.front();
  const std::size_t cost = rectangles + cuts.size() * cuts.size();
  if (cuts.size() > kMaxCuts || 2 * cost > direct ||
      !mayExpand(std::min(span * span / 2, direct) + rectangles)) {
    return false;
  }

  const Ring& ring = sum.ring();
  Grid grid(std::move(cuts), ring);
  for (const auto& [x, y, factor] : products) {
    for (const Run& rows : table_.runs(x)) {
      for (const Run& columns : table_.runs(y)) {
        grid.add(rows, columns,
                 ring.multiply(factor, ring.multiply(rows.coefficient, columns.coefficient)));
      }
    }
    const Coefficient xOffset = ring.multiply(factor, table_.value(table_[x].c));
    const Coefficient yOffset = table_.value(table_[y].c);
    if (xOffset != 0) sum.add(y, xOffset);
    if (yOffset != 0) sum.add(x, ring.multiply(factor, yOffset));
    sum.addConstant(ring.negate(ring.multiply(xOffset, yOffset)));
  }
  grid.accumulate();

  const std::vector<std::uint32_t>& edges = grid.cuts();
  for (std::size_t row = 0; row + 1 < edges.size(); ++row) {
    for (std::size_t column = row; column + 1 < edges.size(); ++column) {
      const Coefficient mixed = ring.add(grid.at(row, column), grid.at(column, row));
      if (mixed == 0 && grid.at(row, column) == 0) continue;
      for (std::uint32_t i = edges[row]; i < edges[row + 1]; ++i) {
        for (std::uint32_t j = std::max(i, edges[column]); j < edges[column + 1]; ++j) {
          const Coefficient coefficient = i == j ? grid.at(row, row) : mixed;
          if (coefficient != 0)
            sum.add(multiplyMonomials(table_.ranked(i), table_.ranked(j)), coefficient);
        }
      }
    }
  }
  return true;
}

void Algebra::addProducts(Collector& sum, std::span<Product> products) {
  if (strength_ == Strength::Expanded && products.size() > 2) {
    const auto isSimple = [&](const Product& product) {
      return !table_.is(product.x, Kind::Collection, Op::Add) ||
             !table_.is(product.y, Kind::Collection, Op::Add);
    };
    const std::size_t simple =
        std::stable_partition(products.begin(), products.end(), isSimple) - products.begin();
    if (products.size() - simple > 2 && addByGrid(sum, products.subspan(simple))) {
      products = products.first(simple);
    }
  }
  for (const Product& product : products) addProduct(sum, product);
}

}  // namespace clprove::term::normal
