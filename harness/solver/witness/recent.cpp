#include "solver/witness/recent.hpp"

namespace clprove::solver {
namespace {

constexpr std::size_t kMostEntries = 4;
/// A hit copies the witness.
constexpr std::size_t kMostCells = 256;

}  // namespace

void RecentWitnesses::remember(term::Assignment witness) {
  if (witness.cells.size() > kMostCells) return;
  // Other work-items ask the same of other cells.
  for (const auto& [cell, value] : witness.cells) witness.rest[cell.first] = value;
  if (entries_.size() == kMostEntries) entries_.pop_back();
  entries_.emplace_front(store_, std::move(witness));
}

const term::Assignment* RecentWitnesses::find(const Question& question) {
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->evaluate(question.condition) == 0 || entry->evaluate(question.given) == 0) continue;
    entries_.splice(entries_.begin(), entries_, entry);
    return &entry->witness;
  }
  return nullptr;
}

}  // namespace clprove::solver
