#pragma once

#include "summary/trace/trace.hpp"

/// Safety and results for all sizes at once, from one arbitrary work-item in one arbitrary
/// iteration of each loop.
namespace clprove::summary {

/// Inputs, and a place in the launch, that meet what is known of a suspected fault.
struct Example {
  term::Assignment inputs;
  std::optional<plan::Extent> localSize;        ///< If the kernel can tell.
  std::vector<plan::Extent> items;              ///< By global id, less the offset.
  std::vector<term::Assignment::Cell> telling;  ///< Those on which a result may go wrong.
};

struct Suspicion {
  explore::FaultKey key;
  std::string reason;
  std::optional<Site> loop;  ///< The summarised loop around it.
  std::optional<Example> example;
  bool isWarning = false;
};

struct Safety {
  /// All that is not ruled out, as far as it was asked about. With only warnings the launch is
  /// safe.
  std::vector<Suspicion> suspicions;
  std::vector<std::string> assumptions;
  std::map<std::string, std::uint64_t> neededElements;
  std::map<std::string, std::string> neededSizes;  ///< Those that follow the scalars.
  std::optional<Example> example;                  ///< Of the premises, if it is safe.
  std::vector<Term> premises;                      ///< Those on the inputs alone.
  bool assumesOfItems = false;                     ///< The code assumes more than those.
  bool isVacuous = false;                          ///< No input meets the premises.
};

/// What a plan asks of its buffers, besides its claims.
struct Goals {
  std::vector<std::uint32_t> outputs;       ///< The kernels must write all of these.
  std::vector<std::uint32_t> compared;      ///< These must end equal to the reference's.
  std::vector<term::SymbolId> ofReference;  ///< See floats::Problem.
  bool hasRanges = false;  ///< Some floats do, so overflow can perhaps be ruled out.
};

struct Results {
  bool hold = false;
  SourceLocation where;           ///< Of the one that may not.
  std::string shortfall;          ///< Of its error bound, if that is why.
  std::vector<Example> suspects;  ///< Scalars at which it may be wrong.

  std::uint64_t claims = 0;
  std::vector<std::string> assumptions;
  bool computesWithFloats = false;
  bool readsBitsAsFloats = false;        ///< Such floats have no range.
  bool isOverReals = false;              ///< Some result has no tolerance.
  bool mayOverflow = false;              ///< On the way to such a one.
  bool overflowsWithSize = false;        ///< Perhaps, and not if its sums were short.
  std::optional<term::Tolerance> bound;  ///< On the errors of the others.
  bool tellsZerosApart = false;          ///< It divides by a fold that may be zero, or the like.
  bool skipsOpenCells = false;           ///< Inputs that the reference does not use are finite too.
};

/// The launches of a plan, with some of its scalars pinned. All members throw GaveUp for what they
/// cannot follow.
class Summary {
 public:
  /// Without goals it is for safety alone.
  Summary(explore::Session& session, const plan::Plan& plan,
          const std::vector<const ir::Function*>& code, Pins pins, Unrolling unrolling,
          std::optional<Goals> goals);
  ~Summary();

  /// Of each launch but the preconditions, in the order in which they run, while they are safe.
  Safety checkSafety(std::uint32_t launch);
  /// Once all are.
  Results checkResults();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// For each of these scalars, which are sides of images: expressions over the others, such that no
/// position lies outside if it is at least all of them. Nothing rests on that being so. Throws
/// GaveUp if there are none.
std::vector<std::vector<std::string>> neededSides(explore::Session& session, const plan::Plan& plan,
                                                  const std::vector<const ir::Function*>& code,
                                                  std::uint32_t launch,
                                                  const std::vector<Term>& sides);

/// Scalars that meet `premise` and the plan's own, each at least as large as wished where it can
/// be, and not much larger.
std::optional<term::Assignment> scalarsNear(explore::Session& session, const plan::Plan& plan,
                                            const std::vector<const ir::Function*>& code,
                                            std::uint32_t launch, Term premise,
                                            const term::Assignment& wish);

}  // namespace clprove::summary
