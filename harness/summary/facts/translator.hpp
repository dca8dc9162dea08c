#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>

#include "arith/algebra.hpp"
#include "summary/facts/float_positions.hpp"
#include "summary/trace/trace.hpp"

namespace clprove::summary {

using arith::Atom;
using arith::Formula;
using arith::Int;
using arith::kAlways;
using arith::kNever;
using arith::Polynomial;

/// The numbers of an integer type.
arith::Range rangeOfType(Type type, bool isSigned);

/// The functions in which the launches of one plan are stated.
struct Vocabulary {
  /// What the calls of a function stand for.
  struct Meaning {
    Term term = kNone;     ///< A symbol, a scalar input, or a term that is not understood.
    bool isInput = false;  ///< Of the plan; with an operand, `term` is any cell of the array.
    bool isSigned = false;
    Int step = 1;  ///< The term is so many times the call.
  };

  arith::Algebra algebra;
  absl::flat_hash_map<Term, arith::FunctionId> functions;
  absl::flat_hash_map<arith::FunctionId, Meaning> meanings;
  std::map<std::pair<Int, Int>, arith::FunctionId> powers;  ///< By the range of the exponent.
  absl::flat_hash_map<Term, Int> steps;
};

/// Reads the integer terms of a trace as polynomials, exactly: a wrap-around is an atom. What is no
/// arithmetic becomes an unknown function of the ids and iterations that it depends on, so another
/// work-item or iteration is a substitution away.
class Translator {
 public:
  using Meaning = Vocabulary::Meaning;

  /// With `findsSteps`, a scalar that the premises make a multiple of a constant is read as one.
  /// Only the first translator of a vocabulary looks for those.
  Translator(Setting& setting, const Trace& trace, Vocabulary& vocabulary, bool findsSteps = true);

  /// Equal to the term, up to multiples of 2^bits.
  Polynomial modular(Term term);
  Polynomial number(Term term, bool isSigned);
  Formula truth(Term condition);

  /// One of several unknowns that go with a term, and depend on what it does.
  enum class About : std::uint8_t { Position, Number, Rounding, Beyond };
  Polynomial unknown(Term term, About about, arith::Range range);
  [[nodiscard]] bool flushesAlike() const { return floats_.flushesAlike; }
  term::Intervals& intervals() { return setting_.session.intervals; }

  /// Null unless the atom is a call.
  [[nodiscard]] const Meaning* meaningOf(Atom atom) const;
  [[nodiscard]] const Origin* originOf(Atom atom) const;
  /// The variable of an id or an iteration; 0 if it is a constant.
  Atom atomOf(Term symbol) { return modular(symbol).asAtom(); }
  /// The carried variables, by loop and number, that have been asked for so far.
  [[nodiscard]] const std::vector<std::pair<LoopId, std::uint32_t>>& carried() const {
    return carried_;
  }
  /// Puts the iteration in which the loop is left in the place of the arbitrary one.
  arith::Substitution& atExitOf(LoopId loop);

 private:
  /// A deeper term is no index, but a hash or the like.
  static constexpr unsigned kDeepestTerm = 200;

  class Deeper {
   public:
    explicit Deeper(unsigned& depth) : depth_(depth) { ++depth_; }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --depth_; }

   private:
    unsigned& depth_;
  };

  Polynomial reduce(const Polynomial& a, Type type);
  Polynomial call(Meaning meaning, std::string name, arith::Range range,
                  std::vector<Polynomial> operands);
  std::vector<Polynomial> operandsFor(Term term);
  Polynomial opaque(Term term);
  Polynomial ofInput(Term term);
  Polynomial ofSymbol(Term term, const Origin& origin);
  Polynomial ofChoice(const term::Node& node, const std::function<Polynomial(Term)>& read);
  Polynomial ofSignedDivision(const term::Node& node);
  std::optional<Polynomial> masked(Term a, Term b);
  Polynomial bitAnd(Term a, Term b);
  Polynomial bitXor(Term a, Term b);
  std::optional<Polynomial> powerOfTwo(Term exponent);
  Polynomial compute(Term term);
  void findCoordinates();
  [[nodiscard]] bool isCoordinate(Term real) const;
  Formula decide(Term condition);

  Setting& setting_;
  term::Store& terms_;
  const Trace& trace_;
  Vocabulary& words_;
  arith::Algebra& algebra_ = words_.algebra;
  absl::flat_hash_map<Term, Polynomial> modular_;
  absl::flat_hash_map<std::pair<Term, bool>, Polynomial> numbers_;
  absl::flat_hash_map<Term, Formula> truths_;
  absl::flat_hash_map<std::pair<Term, About>, arith::FunctionId> unknowns_;
  FloatPositions floats_{terms_, algebra_, *this};
  /// The floats that become integers, and what they are made of. Only tests of those are worth
  /// placing.
  absl::flat_hash_set<Term> coordinates_;
  std::map<LoopId, arith::Substitution> exits_;
  std::vector<std::pair<LoopId, std::uint32_t>> carried_;
  unsigned depth_ = 0;
};

}  // namespace clprove::summary
