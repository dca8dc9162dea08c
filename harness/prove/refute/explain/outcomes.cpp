#include "prove/refute/explain/outcomes.hpp"

#include <algorithm>
#include <map>

#include "prove/refute/explain/cells.hpp"
#include "prove/refute/explain/events.hpp"
#include "prove/refute/explain/reduce.hpp"
#include "term/float_bits.hpp"

namespace clprove::prove {
namespace {

constexpr std::size_t kMostCellsCompared = 1 << 14;
constexpr std::size_t kMostCellsShown = 3;
constexpr std::size_t kMostInputsTried = 256;  ///< Of each buffer.
constexpr std::size_t kMostInputsAdded = 8;
constexpr unsigned kMostTries = 40;
/// The accesses that all the tries together may replay.
constexpr std::uint64_t kMostWork = 1'000'000;

using Input = std::pair<term::Assignment::Cell, std::uint64_t>;

/// What one launch leaves in global memory.
class GlobalMemory : public AccessObserver {
 public:
  using Key = std::pair<std::string, std::int64_t>;
  struct Cell {
    std::string name;
    std::string before;
    std::string after;
  };

  explicit GlobalMemory(const explore::ReplayedFault& race) : race_(race) {}

  void access(const Access& access) override {
    ++accesses;
    if (access.launch != race_.key.launch || access.kind == Access::Kind::Read) return;
    if (!racingWriteChanges && isRacing(access))
      racingWriteChanges = access.before() != access.after();
    if (access.isLocal) return;
    const Key key{access.object, access.offset};
    if (const auto known = written.find(key); known != written.end())
      known->second.after = access.after();
    else if (written.size() < kMostCellsCompared)
      written[key] = {access.cell(), access.before(), access.after()};
  }

  /// What this execution leaves in a cell that another one wrote, if that is known.
  [[nodiscard]] std::optional<std::string> valueOf(const Key& key, const Cell& other) const {
    if (const auto own = written.find(key); own != written.end()) return own->second.after;
    return written.size() < kMostCellsCompared ? std::optional(other.before) : std::nullopt;
  }

  std::map<Key, Cell> written;
  std::uint64_t accesses = 0;
  std::optional<bool> racingWriteChanges;  ///< Whether the first changes its cell.

 private:
  [[nodiscard]] bool isRacing(const Access& access) const {
    const std::vector<plan::Label>& labels = race_.finding.labels;
    for (std::size_t i = 0; i < std::min(labels.size(), race_.workItems.size()); ++i)
      if (access.offset == race_.offset && access.workItem == race_.workItems[i] &&
          *access.site == labels[i].site)
        return true;
    return false;
  }

  const explore::ReplayedFault& race_;
};

/// The `n`th of some distinct small values that a cell of the symbol may hold.
std::uint64_t smallValue(const term::Symbol& symbol, std::uint64_t n) {
  constexpr std::uint64_t kLargest = 100;
  const term::Type type = symbol.scalar.type;
  if (!symbol.range)
    return type.isFloat() ? term::fromDouble(type, static_cast<double>(n % kLargest + 1))
                          : (n % kLargest + 1) & type.mask();
  const auto [low, high] = *symbol.range;
  if (type.isFloat()) return n % 2 == 0 ? high : low;
  const std::uint64_t count = std::min((high - low) & type.mask(), kLargest) + 1;
  return (low + (n + 1) % count) & type.mask();
}

class Search {
 public:
  Search(const Pair& pair, const explore::ReplayedFault& race, const Task& task,
         const Replayer& replay)
      : pair_(pair), race_(race), task_(task), replay_(replay) {}

  /// Nothing if the two agree, or if these inputs change the race.
  std::optional<Disagreement> with(const std::vector<Input>& inputs) {
    std::array memories{GlobalMemory(race_), GlobalMemory(race_)};
    for (std::size_t i = 0; i < 2; ++i) {
      plan::Witness witness = pair_[i];
      witness.inputs.cells.insert(inputs.begin(), inputs.end());
      const std::vector<explore::ReplayedFault> seen = replay_(witness, &memories[i]);
      work += memories[i].accesses;
      if (i == 0 &&
          std::none_of(seen.begin(), seen.end(), [&](const explore::ReplayedFault& other) {
            return other.key == race_.key && other.workItems == race_.workItems &&
                   other.offset == race_.offset;
          }))
        return std::nullopt;
    }
    wasVivid = memories[0].racingWriteChanges.value_or(false);
    std::map<GlobalMemory::Key, GlobalMemory::Cell> either = memories[0].written;
    either.insert(memories[1].written.begin(), memories[1].written.end());
    Disagreement found;
    for (const auto& [key, cell] : either) {
      const auto first = memories[0].valueOf(key, cell);
      const auto second = memories[1].valueOf(key, cell);
      if (!first || !second || *first == *second) continue;
      found.cells[0].push_back({cell.name, *first});
      found.cells[1].push_back({cell.name, *second});
      if (found.cells[0].size() == kMostCellsShown) break;
    }
    return found.cells[0].empty() ? std::nullopt : std::optional(found);
  }

  /// Distinct values for the first cells of the buffers, where the witness says nothing.
  [[nodiscard]] std::vector<Input> candidates() const {
    std::vector<Input> inputs;
    for (const plan::Buffer& buffer : task_.plan.buffers) {
      const term::Symbol& symbol = task_.plan.terms->symbol(buffer.contents);
      if (!buffer.fixed.empty() || symbol.role != term::Symbol::Role::Input) continue;
      // A copy from one buffer to the next must change what it overwrites.
      const std::uint64_t shift = 3 * (&buffer - task_.plan.buffers.data());
      for (std::uint64_t i = 0; i < kMostInputsTried; ++i)
        if (!pair_[0].inputs.cells.contains({buffer.contents, i}))
          inputs.push_back({{buffer.contents, i}, smallValue(symbol, i + shift)});
    }
    // `reduce` drops from the front, and the low cells are the ones to keep.
    std::reverse(inputs.begin(), inputs.end());
    return inputs;
  }

  std::uint64_t work = 0;
  bool wasVivid = false;  ///< In the last try, the racing write changed its cell.

 private:
  const Pair& pair_;
  const explore::ReplayedFault& race_;
  const Task& task_;
  const Replayer& replay_;
};

}  // namespace

std::optional<Disagreement> findDisagreement(Pair& pair, const explore::ReplayedFault& race,
                                             const Task& task, const Replayer& replay) {
  Search search(pair, race, task, replay);
  if (auto found = search.with({})) return found;
  if (search.work * kMostTries > kMostWork) return std::nullopt;

  std::vector<Input> inputs = search.candidates();
  if (inputs.empty() || !search.with(inputs)) return std::nullopt;
  // A timeline in which 0 overwrites 0 would not show what the race does.
  const bool vivid = search.wasVivid;
  inputs = reduce(std::move(inputs), kMostTries, [&](const std::vector<Input>& some) {
    return search.with(some) && (search.wasVivid || !vivid);
  });
  if (inputs.size() > kMostInputsAdded) return std::nullopt;

  std::optional<Disagreement> found = search.with(inputs);
  if (!found) return std::nullopt;
  term::Assignment added;
  for (const auto& [cell, bits] : inputs) {
    added.cells[cell] = bits;
    for (plan::Witness& witness : pair) witness.inputs.cells[cell] = bits;
  }
  found->inputs = describeInputs(task.plan, added);
  return found;
}

}  // namespace clprove::prove
