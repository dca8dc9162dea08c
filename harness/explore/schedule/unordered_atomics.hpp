#pragma once

#include <map>

#include "explore/schedule/atomics.hpp"
#include "explore/schedule/batch.hpp"

namespace clprove::explore {

/// Atomics whose order matters, with that order left open.
///
/// Each operation of a batch returns an unknown, and the cell ends as their fold if they commute,
/// or else unknown too. If all add one constant, the unknowns are tickets: a permutation of a
/// range, in which those who take part come first. Every real order is one choice of the unknowns,
/// so this can prove; not every choice is a real order, so it cannot refute.
class UnorderedAtomics {
 public:
  UnorderedAtomics(Launch& launch, Interpreter& interpreter)
      : launch_(launch), context_(launch.context), interpreter_(interpreter) {}

  /// Carries out the work-item's atomic and gives its result.
  Value perform(WorkItem& item, const Place& place, OrderModel& model);
  void synchronise(const Sync& sync);
  void endGroup();
  void endLaunch();

 private:
  using CellKey = std::pair<std::uint32_t, std::uint64_t>;

  Batch& batchFor(const WorkItem& item, const Place& place, term::Type type, OrderModel& model);
  [[nodiscard]] std::uint64_t plainWritesTo(std::uint32_t region) const;
  term::Term read(const Place& place, const Batch& batch);
  term::Term baseOf(const Place& place, Batch& batch);
  void requireDefined(const WorkItem& item, const AtomicCall& call, const Place& place,
                      const Batch& batch, term::Term base);
  term::Term retry(WorkItem& item, const Place& place, Batch& batch);
  void modify(WorkItem& item, const AtomicCall& call, const Place& place, Batch& batch);
  [[noreturn]] void restartLarger(OrderModel& model) const;
  term::Term drawTicket(WorkItem& item, Batch& batch, Batch::Draw& draw, term::Term base);
  void update(WorkItem& item, const Place& place, Batch& batch, std::optional<term::Op> op,
              term::Term updated);
  void close(Batch& batch);
  template <typename Test>
  void closeWhere(Test test);

  Launch& launch_;
  Context& context_;
  Interpreter& interpreter_;
  std::map<CellKey, Batch> open_;
  std::map<CellKey, std::uint64_t> closedBy_;  ///< The group, for global cells.
  std::map<std::uint32_t, term::Type> types_;  ///< By region.
  std::map<OrderModel*, std::uint64_t> mostTickets_;
};

}  // namespace clprove::explore
