#include "solver/tactics/choice/bdd.hpp"

#include <algorithm>
#include <utility>

namespace clprove::solver {
namespace {

constexpr std::size_t kMostNodes = 1 << 22;
constexpr std::uint64_t kStepsPerCheck = 1 << 14;
constexpr std::uint64_t kBddStepsPerWork = 4;

}  // namespace

Bdd::Bdd(const Budget& budget, std::uint32_t mostVariables)
    : budget_(budget),
      mostVariables_(mostVariables),
      nodes_{{mostVariables, kNever, kNever}},
      recent_(256) {}

bool Bdd::isFull() const { return nodes_.size() > kMostNodes || variables_ == mostVariables_; }

void Bdd::spend(std::uint64_t steps) {
  steps_ += steps;
  if (steps_ < nextCheck_) return;
  if (steps_ > mostSteps_ || isFull() || budget_.fuelLeft() == 0) throw Exhausted{};
  nextCheck_ = steps_ + kStepsPerCheck;
  budget_.check();
  budget_.spend(kStepsPerCheck / kBddStepsPerWork);
}

Bdd::Function Bdd::variable() {
  if (variables_ == mostVariables_) throw Exhausted{};
  return choice(variables_++, kNever, kAlways);
}

Bdd::Function Bdd::variableOnTop() {
  if (variables_ == mostVariables_) throw Exhausted{};
  return choice(mostVariables_ - ++variables_, kNever, kAlways);
}

Bdd::Function Bdd::choice(std::uint32_t variable, Function low, Function high) {
  if (low == high) return low;
  const Function sign = low & 1;
  const Node wanted{variable, low ^ sign, high ^ sign};
  const auto hash = term::mixHash(wanted.low | std::uint64_t{wanted.high} << 32, variable);
  const std::uint32_t number = unique_.findOrAdd(
      static_cast<std::uint32_t>(hash),
      [&](std::uint32_t known) {
        const Node& node = nodes_[known];
        return node.variable == variable && node.low == wanted.low && node.high == wanted.high;
      },
      [&] {
        nodes_.push_back(wanted);
        return static_cast<std::uint32_t>(nodes_.size() - 1);
      });
  if (nodes_.size() > 2 * recent_.size()) recent_.assign(4 * recent_.size(), {});
  return 2 * number + sign;
}

Bdd::Function Bdd::branch(Function f, std::uint32_t variable, bool value) const {
  const Node& node = nodes_[f / 2];
  return node.variable != variable ? f : (value ? node.high : node.low) ^ (f & 1);
}

Bdd::Conjunction& Bdd::remembered(Function f, Function g) {
  return recent_[term::mixHash(f, g) & (recent_.size() - 1)];
}

bool Bdd::meet(Function f, Function g) {
  if (g < f) std::swap(f, g);
  if (f == kNever || f == negate(g)) return false;
  if (f == kAlways || f == g) return true;
  if (const Conjunction& known = remembered(f, g); known.f == f && known.g == g)
    return known.result != kNever;
  spend(1);
  const std::uint32_t top = std::min(nodes_[f / 2].variable, nodes_[g / 2].variable);
  if (meet(branch(f, top, true), branch(g, top, true)) ||
      meet(branch(f, top, false), branch(g, top, false)))
    return true;
  remembered(f, g) = {f, g, kNever};
  return false;
}

Bdd::Function Bdd::both(Function f, Function g) {
  if (g < f) std::swap(f, g);
  if (f == kNever || f == negate(g)) return kNever;
  if (f == kAlways || f == g) return g;
  if (const Conjunction& known = remembered(f, g); known.f == f && known.g == g)
    return known.result;
  spend(1);
  const std::uint32_t top = std::min(nodes_[f / 2].variable, nodes_[g / 2].variable);
  const Function low = both(branch(f, top, false), branch(g, top, false));
  const Function high = both(branch(f, top, true), branch(g, top, true));
  const Function result = choice(top, low, high);
  remembered(f, g) = {f, g, result};
  return result;
}

}  // namespace clprove::solver
