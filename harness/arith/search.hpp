#pragma once

#include <optional>
#include <span>

#include "arith/valuation.hpp"
#include "support/budget.hpp"

namespace clprove::arith {

struct Answer {
  bool isRefuted = false;             ///< No integers meet all the formulas. Only this is a proof.
  std::optional<Valuation> solution;  ///< Evaluation has confirmed it.
};

/// How much work one question gets.
enum class Effort : std::uint8_t { Quick, Medium, Full };

/// Decides a conjunction by case splits over a linear relaxation, both led by a point of that
/// relaxation: a formula of the `background` counts only once the point breaks it. Burns its work.
Answer decide(Algebra& algebra, const Budget& budget, std::span<const Formula> goal,
              std::span<const Formula> background, Effort effort = Effort::Full);

}  // namespace clprove::arith
