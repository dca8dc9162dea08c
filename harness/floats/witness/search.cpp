#include "floats/witness/search.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clprove::floats {

namespace {

constexpr std::size_t kMostGoalsTried = 8;
constexpr unsigned kMostSearchRounds = 2048;
constexpr unsigned kMostConfirmations = 8;

class Searcher {
 public:
  Searcher(const Search& search, std::span<const std::size_t> goals)
      : search_(search),
        problem_(search.problem),
        goals_(spread(goals, problem_.peers)),
        trace_(problem_.store, roots()) {}

  std::optional<Witness> run(std::span<const term::Assignment> hints) {
    const std::uint64_t rounds = std::clamp<std::uint64_t>(
        search_.steps / trace_.size() / problem_.peers, Pattern::kStyles, kMostSearchRounds);
    unsigned confirmations = 0;
    for (std::uint64_t round = 0;
         round < hints.size() + rounds && confirmations < kMostConfirmations; ++round) {
      const bool isHint = round < hints.size();
      const Pattern pattern(problem_.store, search_.reach, problem_.seed,
                            isHint ? 0 : round - hints.size());
      const term::CellReader draw = [&](term::SymbolId symbol, std::uint64_t index) {
        return isHint ? hints[round].get(problem_.store, symbol, index) : pattern(symbol, index);
      };
      if (!failingOn(draw)) continue;
      Witness witness;
      trace_.run([&](term::SymbolId symbol, std::uint64_t index) {
        return witness.inputs.cells[{symbol, index}] = draw(symbol, index);
      });
      if (search_.admit && !search_.admit(witness.inputs)) continue;
      if (!problem_.solver.assumptions().empty()) {
        solver::Answer near = problem_.solver.nearest(witness.inputs);
        if (near.status != solver::Answer::Status::Sat) continue;
        witness.inputs = std::move(near.witness);
      }
      if (!shows(witness)) continue;
      ++confirmations;
      if (search_.confirm && !search_.confirm(witness)) continue;
      simplify(witness);
      return witness;
    }
    return std::nullopt;
  }

 private:
  static std::vector<std::size_t> spread(std::span<const std::size_t> goals, std::uint64_t peers) {
    const std::size_t count = std::min(goals.size(), peers > kMostGoalsTried ? 2 : kMostGoalsTried);
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < count; ++i)
      chosen.push_back(goals[count == 1 ? 0 : i * (goals.size() - 1) / (count - 1)]);
    return chosen;
  }

  [[nodiscard]] std::vector<Term> roots() const {
    std::vector<Term> all{problem_.path};
    for (const std::size_t goal : goals_)
      all.insert(all.end(), {problem_.goals[goal].actual, problem_.goals[goal].expected});
    return all;
  }

  std::optional<std::size_t> failingOn(const term::CellReader& read) {
    problem_.budget.burn(trace_.size() / 4);
    trace_.run(read);
    const auto failing =
        std::ranges::find_if(goals_, [&](std::size_t goal) { return search_.fails(trace_, goal); });
    return failing == goals_.end() || trace_.onDevice(problem_.path) == 0 ? std::nullopt
                                                                          : std::optional(*failing);
  }

  bool shows(Witness& witness) {
    const auto goal = failingOn([&](term::SymbolId symbol, std::uint64_t index) {
      return witness.inputs.get(problem_.store, symbol, index);
    });
    if (goal) witness.goal = *goal;
    return goal.has_value();
  }

  /// Leaves out what does not matter, by symbols and then by halves, and says once what is
  /// constant.
  void simplify(Witness& witness) {
    const Store& store = problem_.store;
    const auto tryWithout = [&](const auto& isDropped) {
      Witness smaller = witness;
      if (std::erase_if(smaller.inputs.cells, isDropped) == 0 || !shows(smaller)) return false;
      term::Evaluator evaluate(store, smaller.inputs);
      const bool holds =
          std::ranges::all_of(
              problem_.solver.assumptions(),
              [&](Term one) { return store.has(one, term::kHasChoice) || evaluate(one) != 0; }) &&
          (!search_.confirm || search_.confirm(smaller));
      if (holds) witness = std::move(smaller);
      return holds;
    };
    std::map<term::SymbolId, std::set<std::uint64_t>> values;
    for (const auto& [cell, bits] : witness.inputs.cells) values[cell.first].insert(bits);
    for (const auto& entry : values) {
      const term::SymbolId symbol = entry.first;
      const auto isOwn = [&](const auto& cell) { return cell.first.first == symbol; };
      if (tryWithout(isOwn) || !store.symbol(symbol).isArray) continue;
      for (bool isSmaller = true; isSmaller;) {
        std::vector<std::uint64_t> own;
        for (const auto& cell : witness.inputs.cells) {
          if (isOwn(cell)) own.push_back(cell.first.second);
        }
        const std::uint64_t middle = own[own.size() / 2];
        isSmaller = own.size() > 1 && (tryWithout([&](const auto& cell) {
                                         return isOwn(cell) && cell.first.second >= middle;
                                       }) ||
                                       tryWithout([&](const auto& cell) {
                                         return isOwn(cell) && cell.first.second < middle;
                                       }));
      }
      if (entry.second.size() != 1 || search_.admit ||
          std::ranges::count_if(witness.inputs.cells, isOwn) < 4)
        continue;
      witness.inputs.rest[symbol] = *entry.second.begin();
      if (!tryWithout(isOwn)) witness.inputs.rest.erase(symbol);
    }
  }

  const Search& search_;
  const Problem& problem_;
  std::vector<std::size_t> goals_;
  Trace trace_;
};

}  // namespace

std::optional<Witness> Search::run(std::span<const std::size_t> goals,
                                   std::span<const term::Assignment> hints) const {
  return goals.empty() ? std::nullopt : Searcher(*this, goals).run(hints);
}

}  // namespace clprove::floats
