#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>

#include "explore/session.hpp"

namespace clprove::summary {

using term::kFalse;
using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;
using term::Type;

/// One place in the trace at which a loop is summarised. 0 is outside all.
using LoopId = std::uint32_t;

inline constexpr unsigned kDeepestNest = 24;

/// What a value may differ by, within one launch on one input.
struct Dependence {
  static constexpr std::uint8_t kLocalIds = 0b000'111;
  static constexpr std::uint8_t kGroupIds = 0b111'000;

  std::uint8_t ids = 0;
  std::uint32_t iterations = 0;  ///< A bit for each depth, from 1, of the loops around `loop`.
  LoopId loop = 0;               ///< The innermost whose symbols it has.

  Dependence& operator|=(const Dependence& other) {
    ids |= other.ids;
    iterations |= other.iterations;
    loop = std::max(loop, other.loop);
    return *this;
  }
  [[nodiscard]] bool isUniform() const { return (ids & kLocalIds) == 0; }
  [[nodiscard]] bool isFixed() const { return ids == 0 && iterations == 0; }
  friend bool operator==(const Dependence&, const Dependence&) = default;
};

/// What a symbol of a trace stands for.
struct Origin {
  enum class Kind : std::uint8_t {
    Unknown,    ///< Any value.
    Size,       ///< One that the runtime chooses for the launch.
    Id,         ///< Local in dimension `index`, or of the group in dimension `index - 3`.
    Iteration,  ///< Of `loop`, from 0.
    Count,      ///< The iteration in which `loop` is left.
    Carried,    ///< Variable `index` of `loop`, as an iteration starts.
    Exit,       ///< The symbol `sources[0]`, in the iteration in which `loop` is left.
    Loaded,     ///< From region `index`, which may have been written, at the offset `sources[0]`.
    Initial,  ///< From region `index`, which this launch leaves alone, at the address `sources[0]`.
    Gathered,   ///< The result of the collective that is meeting `index`.
    Unwritten,  ///< Whether access `index` reads what nobody has written.
  };
  Kind kind = Kind::Unknown;
  LoopId loop = 0;
  std::uint32_t index = 0;
  bool isSigned = true;
  std::string name;
  Dependence own;             ///< What it differs by, beside
  std::vector<Term> sources;  ///< what these do,
  std::uint32_t hidden = 0;   ///< less these iterations.
  std::uint32_t access = 0;   ///< The one that has loaded it.
};

/// Makes the symbols of a trace, and works out what terms over them depend on.
class Symbols {
 public:
  /// Those of different launches are different terms.
  Symbols(explore::Session& session, std::uint32_t launch) : session_(session), launch_(launch) {}

  Term add(Type type, Origin origin, std::optional<term::Symbol::Range> range = {});
  /// Null for any other term.
  [[nodiscard]] const Origin* originOf(Term term) const;
  Origin& edit(Term symbol) { return entries_[numbers_.at(symbol)].origin; }
  [[nodiscard]] std::size_t count() const { return entries_.size(); }

  /// Makes unknowns of those that name a region, an access or a meeting, before another trace
  /// begins.
  void forgetTrace();

  Dependence dependenceOf(Term root);
  /// Finds the least dependences anew for the symbols from this one on, whose sources were edited.
  void settleFrom(std::size_t first);

 private:
  struct Entry {
    Origin origin;
    Dependence dependence;
  };
  Dependence derive(const Origin& origin);

  explore::Session& session_;
  std::uint64_t launch_;
  std::deque<Entry> entries_;
  absl::flat_hash_map<Term, std::uint32_t> numbers_;
  absl::flat_hash_map<Term, Dependence> known_;
  std::vector<Term> stack_;
};

}  // namespace clprove::summary
