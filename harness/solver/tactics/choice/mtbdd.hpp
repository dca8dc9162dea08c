#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "support/budget.hpp"
#include "term/store.hpp"

namespace clprove::solver {

/// Reduced ordered decision diagrams whose leaves are integers. Each node knows the range of its
/// leaves, so a minimum or a comparison stops as soon as the ranges settle it.
class Mtbdd {
 public:
  using Function = std::uint32_t;
  /// The first is always there; 0 stands for an operand that is not.
  using Operands = std::array<Function, 3>;

  Mtbdd(const Budget& budget, std::uint64_t steps) : budget_(budget), stepsLeft_(steps) {}

  Function constant(term::Type type, std::uint64_t bits);
  /// Any value, and perhaps another at each use.
  Function unknown(term::Type type);
  /// A condition of its own. Those of lower rank are tested first.
  Function variable(std::uint32_t rank);
  /// The node's operator, which must be defined for all operands. Nothing once the steps are spent.
  std::optional<Function> apply(const term::Node& node, Operands operands);

 private:
  static constexpr std::uint32_t kLeaf = ~std::uint32_t{0};

  struct Range {
    std::uint64_t low;
    std::uint64_t high;
  };
  struct Node {
    std::uint32_t rank = kLeaf;
    Function no = 0;
    Function yes = 0;
    term::Type type;
    /// Of the bits, and of the bits with the sign flipped, which is the signed order.
    std::array<Range, 2> ranges{};
  };

  Function leaf(term::Type type, Range bits, Range flipped);
  Function branch(std::uint32_t rank, Function no, Function yes);
  [[nodiscard]] bool isConstant(Function f) const;
  /// The result, if it needs no look into the branches; else 0.
  Function settle(const term::Node& node, Operands operands);
  Function settleByRanges(term::Op op, Function a, Function b);

  const Budget& budget_;
  std::uint64_t stepsLeft_;
  std::vector<Node> nodes_{1};
  absl::flat_hash_map<std::tuple<unsigned, std::uint64_t, std::uint64_t>, Function> leaves_;
  absl::flat_hash_map<std::tuple<std::uint32_t, Function, Function>, Function> branches_;
};

}  // namespace clprove::solver
