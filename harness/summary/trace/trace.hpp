#pragma once

#include "summary/trace/setting.hpp"

namespace clprove::summary {

/// A way through the code, as a node in a tree of conditions. 0 is the start.
using PathId = std::uint32_t;

struct Path {
  PathId parent = 0;
  Term condition = kTrue;
  LoopId loop = 0;  ///< The innermost that it lies in.
  bool entersLoop =
      false;  ///< It stands for an arbitrary iteration of that loop, and has no condition.
  unsigned depth = 0;
};

/// A value that goes from one iteration to the next.
struct Carried {
  Term head = kNone;  ///< Its symbol.
  Term entry = kNone;
  Term next = kNone;
  Term step = kNone;  ///< For an induction variable: in iteration k it is `entry + k * step`.
  bool mayBeUndefined = false;  ///< Then `entry` says nothing of the work-items in which it is.
};

struct Loop {
  const explore::LoopSpan* span = nullptr;
  LoopId parent = 0;
  unsigned depth = 0;
  bool meets = false;  ///< It has a barrier or a collective.
  PathId body = 0;
  std::optional<PathId> back;  ///< Unless it never goes round.
  std::vector<PathId> exits;
  Term iteration = kNone;
  Term count = kNone;
  std::vector<Carried> carried;
  std::vector<Term> hints;  ///< What the code says is invariant.
  std::size_t firstAccess = 0;
  std::size_t endAccess = 0;
};

/// A barrier that may be the last one passed, for one kind of memory.
struct LastBarrier {
  std::uint32_t meeting = 0;  ///< From 1; 0 for none yet.
  LoopId before = 0;  ///< Instead, whichever was the last as an iteration of this open loop began.
  Term when = kTrue;
  std::vector<Term> iterations;  ///< Of the loops around it, outermost first; kNone for any.
  /// What held in the iteration of `previous` before this one, in terms of that iteration.
  Term whenBefore = kTrue;
  LoopId previous = 0;
  friend bool operator==(const LastBarrier&, const LastBarrier&) = default;
};

struct Access {
  enum class Kind : std::uint8_t {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
    Written,  ///< No access: each way to here has written these bytes.
    Reset,    ///< No access: the object is uninitialised again.
  };
  Kind kind = Kind::Read;
  std::uint32_t pc = 0;
  std::uint32_t object = 0;
  PathId path = 0;
  Term offset = kNone;  ///< In the object.
  std::uint64_t bytes = 0;
  std::vector<LastBarrier> interval;
  std::vector<Term> values;  ///< What is written, in parts of one type; empty if that is not known.
  Term result = kNone;       ///< Of an atomic.
  Term expected = kNone;     ///< By a compare-and-swap.
  Term fails = term::kFalse;  ///< That a weak one fails spuriously.
  Term operand = kNone;       ///< Of an atomic.
  Term initial = kNone;       ///< Of a global addition whose result is used: its cell at launch.
  Term unwritten = kNone;     ///< The symbol that says whether it reads uninitialised bytes.

  [[nodiscard]] bool isReal() const { return kind <= Kind::AtomicWrite; }
  [[nodiscard]] bool isAtomic() const {
    return kind == Kind::AtomicRead || kind == Kind::AtomicWrite;
  }
  [[nodiscard]] bool writes() const { return kind == Kind::Write || kind == Kind::AtomicWrite; }
};

/// A condition that must hold on a path.
struct Check {
  plan::Kind kind = plan::Kind::Assertion;
  std::uint32_t pc = 0;
  PathId path = 0;
  Term holds = kFalse;
};

/// Where work-items must come together.
struct Meeting {
  std::uint32_t pc = 0;
  PathId path = 0;
  std::vector<Term> uniform;  ///< What they must agree on.
  std::vector<Term> offered;  ///< The operands of a collective.
  Term party = kNone;  ///< If it is not for the whole group: what those who meet have in common.
  bool isBarrier = false;
  std::size_t accessesBefore = 0;

  [[nodiscard]] bool ordersParty() const { return isBarrier && party != kNone; }
};

/// All that one arbitrary work-item does, with one arbitrary iteration for each summarised loop.
/// What it loads from memory that anybody writes is an unknown.
struct Trace {
  std::vector<Path> paths{1};
  std::vector<Loop> loops{1};    ///< An outer one before those in it.
  std::vector<Access> accesses;  ///< In the order of the code.
  std::vector<Check> checks;
  std::vector<Meeting> meetings;
  std::vector<Term> assumed;  ///< Before the first summarised loop; later assumptions are not used.
  std::vector<Term> converted;  ///< The floats that become integers.
  bool ignoresAssumptions = false;
  std::vector<std::string> notes;

  [[nodiscard]] PathId commonAncestor(PathId a, PathId b) const;
  /// The nodes below `ancestor`, down to `path`.
  [[nodiscard]] std::vector<PathId> between(PathId ancestor, PathId path) const;
  /// Outermost first, down to `loop`.
  [[nodiscard]] std::vector<LoopId> nestOf(LoopId loop) const;
};

/// Which loops with few iterations are unrolled instead.
enum class Unrolling : std::uint8_t { WhereIndicesNeedIt, All };

/// Throws GaveUp for code that it cannot follow.
Trace traceOf(Setting& setting, Unrolling unrolling);

}  // namespace clprove::summary
