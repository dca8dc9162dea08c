#include "solver/witness/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/core/assumptions.hpp"
#include "solver/core/logic.hpp"
#include "solver/witness/tape.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {
namespace {

using term::Term;
using term::Type;

constexpr std::size_t kMostSampledSteps = 4'000'000;
constexpr std::size_t kStepsPerWork = 8;
constexpr unsigned kFewestSamples = 6;
constexpr std::size_t kMostConstants = 48;
/// Rounding makes many samples look like witnesses of a claim over the reals.
constexpr unsigned kMostFalseLeads = 12;

std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  std::uint64_t x = (state ^ value) * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

enum class Pattern {
  Zero,
  Ascending,
  Largest,
  One,
  Negative,
  Small,
  Least,
  Tiny,
  Edge,
  Constant,
  Random
};
constexpr unsigned kPatternCount = static_cast<unsigned>(Pattern::Random) + 1;

/// Every sample gives each cell a value that depends on nothing but the cell.
class Samples {
 public:
  Samples(const term::Store& store, const Tape& tape, const Sampling& sampling)
      : store_(store), sampling_(sampling) {
    for (const Term term : tape.terms()) {
      if (store.node(term).op == term::Op::Input && cells_.size() < kMostConstants)
        cells_.push_back(term);
      if (!store.isConstant(term) || store.type(term) == term::kBool) continue;
      auto& pool = store.type(term).isFloat() ? floats_ : integers_;
      if (pool.size() < kMostConstants) pool.push_back(term);
    }
  }

  [[nodiscard]] std::uint64_t value(unsigned sample, term::SymbolId id, std::uint64_t index) const {
    if (sampling_.anchor != nullptr && sample % 2 == 1) {
      const auto kept = sampling_.anchor->cells.find({id, index});
      if (kept != sampling_.anchor->cells.end()) return kept->second;
    }
    const term::Symbol& symbol = store_.symbol(id);
    const std::uint64_t ofSymbol = mix(mix(sampling_.seed, sample), id);
    const std::uint64_t ofCell = mix(ofSymbol, index);
    // First each pattern for all cells, then one for each symbol, or for each cell.
    const std::uint64_t choice = sample < kPatternCount ? sample
                                 : sample % 3 == 0      ? ofCell >> 40
                                                        : ofSymbol >> 40;
    const auto pattern = static_cast<Pattern>(choice % kPatternCount);
    const std::uint64_t random =
        sample >= kPatternCount && ofSymbol % 4 == 0 ? ofSymbol >> 2 : ofCell;
    return symbol.scalar.type.isFloat() ? floating(symbol, pattern, index, random)
                                        : integer(symbol, pattern, index, random);
  }

  /// For about half of the cells, another value than `value` gives.
  [[nodiscard]] std::uint64_t rareValue(unsigned sample, term::SymbolId id,
                                        std::uint64_t index) const {
    const term::Symbol& symbol = store_.symbol(id);
    const Type type = symbol.scalar.type;
    const std::uint64_t random = mix(mix(mix(~sampling_.seed, sample), id), index);
    const std::uint64_t usual = value(sample, id, index);
    const std::uint64_t step = random >> 8 & 1 ? 1 : ~std::uint64_t{0};
    std::uint64_t bits = usual;
    switch (random % 8) {
      case 0: bits = usual + step; break;
      case 1:
        if (!cells_.empty()) {
          const Term other = cells_[(random >> 16) % cells_.size()];
          if (store_.type(other) == type)
            bits = value(sample, store_.node(other).c, store_.immediate(other)) + step;
        }
        break;
      case 2: bits = ofAnyMagnitude(type, mix(random, 1)); break;
      case 3: bits = evenlySpread(symbol, mix(random, 1)); break;
      default: break;
    }
    bits &= type.mask();
    const bool isNumber = !type.isFloat() || term::isFinite(type, bits);
    return isNumber && isInRange(symbol, bits) ? bits : usual;
  }

 private:
  static std::uint64_t ofAnyMagnitude(Type type, std::uint64_t random) {
    const double sign = (random & 1) != 0 ? -1 : 1;
    const auto size = static_cast<unsigned>(random >> 1 & 63);
    if (type.isFloat())
      return term::fromDouble(type, std::ldexp(sign + sign * fractionOf(random), int(size) - 40));
    const std::uint64_t magnitude = (mix(random, 1) & type.mask()) >> size % type.bits();
    return sign < 0 ? -magnitude : magnitude;
  }

  /// Over the symbol's range; for a float without one, from 0 to 1.
  static std::uint64_t evenlySpread(const term::Symbol& symbol, std::uint64_t random) {
    const Type type = symbol.scalar.type;
    if (!symbol.range) return type.isFloat() ? term::fromDouble(type, fractionOf(random)) : random;
    const auto [low, high] = *symbol.range;
    if (!type.isFloat())
      return low + random % std::max<std::uint64_t>((high - low) & type.mask(), 1);
    return term::fromDouble(
        type, std::lerp(term::toDouble(type, low), term::toDouble(type, high), fractionOf(random)));
  }

  static double fractionOf(std::uint64_t random) {
    return std::ldexp(static_cast<double>(random >> 11), -53);
  }

  static std::int64_t plain(Pattern pattern, std::uint64_t index, std::uint64_t random) {
    switch (pattern) {
      case Pattern::Zero: return 0;
      case Pattern::Ascending: return static_cast<std::int64_t>(index % 61) + 1;
      case Pattern::One: return 1;
      case Pattern::Negative: return -1 - static_cast<std::int64_t>(random % 8);
      case Pattern::Tiny: return static_cast<std::int64_t>(random % 2);
      default: return static_cast<std::int64_t>(random % 25) - 8;
    }
  }

  [[nodiscard]] std::uint64_t integer(const term::Symbol& symbol, Pattern pattern,
                                      std::uint64_t index, std::uint64_t random) const {
    const Type type = symbol.scalar.type;
    const std::uint64_t least = symbol.scalar.isSigned ? term::signBit(type) : 0;
    const auto [low, high] = symbol.range.value_or(term::Symbol::Range{least, least - 1});
    std::uint64_t bits = plain(pattern, index, random);
    if (pattern == Pattern::Largest) bits = high;
    if (pattern == Pattern::Least) bits = low;
    if (pattern == Pattern::Random) bits = random;
    if (pattern == Pattern::Edge) {
      const std::array<std::uint64_t, 8> edges{low,
                                               high,
                                               low + 1,
                                               high - 1,
                                               0,
                                               ~0ULL,
                                               term::signBit(type),
                                               1ULL << (random >> 8) % type.bits()};
      bits = edges[random % edges.size()];
    }
    if (pattern == Pattern::Constant && !integers_.empty()) {
      const Term constant = integers_[random % integers_.size()];
      bits = term::signExtend(store_.immediate(constant), store_.type(constant).bits()) +
             std::array{0, 0, 1, -1}[random >> 16 & 3];
    }
    bits &= type.mask();
    if (isInRange(symbol, bits)) return bits;
    return (low + bits % (((high - low) & type.mask()) + 1)) & type.mask();
  }

  [[nodiscard]] std::uint64_t floating(const term::Symbol& symbol, Pattern pattern,
                                       std::uint64_t index, std::uint64_t random) const {
    const Type type = symbol.scalar.type;
    const bool isReal = sampling_.view == term::View::Real;
    const std::uint64_t sign = (random >> 20 & 1) != 0 ? term::signBit(type) : 0;
    const std::uint64_t infinity = term::infinityBits(type);
    std::uint64_t bits = term::fromDouble(type, static_cast<double>(plain(pattern, index, random)));
    if (pattern == Pattern::Largest) bits = term::fromDouble(type, 1024);
    if (pattern == Pattern::Least) bits = term::fromDouble(type, -1024);
    if (pattern == Pattern::Random)
      bits = isReal || sign != 0
                 ? term::fromDouble(type, static_cast<double>(random % 129) / 32 - 2)
                 : mix(random, 1) & type.mask();
    if (pattern == Pattern::Edge) {
      const std::array<std::uint64_t, 6> edges{0,
                                               term::fromDouble(type, 0.5),
                                               term::fromDouble(type, 1) - 1,
                                               infinity - 1,
                                               infinity,
                                               term::fromDouble(type, std::nan(""))};
      bits = edges[random % (isReal ? 4 : edges.size())] | sign;
    }
    if (pattern == Pattern::Constant && !floats_.empty()) {
      const Term constant = floats_[random % floats_.size()];
      bits =
          term::fromDouble(type, term::toDouble(store_.type(constant), store_.immediate(constant)));
      if (term::magnitudeBits(type, bits) != 0 && term::isFinite(type, bits))
        bits += std::array{0, 0, 1, -1}[random >> 16 & 3];
    }
    if (isReal && !term::isFinite(type, bits)) bits = 0;
    return isInRange(symbol, bits) ? bits : intoRange(symbol, bits, random);
  }

  /// The nearer end, or one of 17 evenly spaced points.
  static std::uint64_t intoRange(const term::Symbol& symbol, std::uint64_t bits,
                                 std::uint64_t random) {
    const Type type = symbol.scalar.type;
    const double low = term::toDouble(type, symbol.range->low);
    const double high = term::toDouble(type, symbol.range->high);
    const std::uint64_t inner =
        term::fromDouble(type, low + (high - low) * static_cast<double>(random % 17) / 16);
    if ((random >> 24) % 4 != 0 && isInRange(symbol, inner)) return inner;
    return term::toDouble(type, bits) < low ? symbol.range->low : symbol.range->high;
  }

  const term::Store& store_;
  const Sampling& sampling_;
  std::vector<Term> cells_;
  std::vector<Term> integers_;
  std::vector<Term> floats_;
};

/// Evaluates questions on one sample after another.
class Trials {
 public:
  Trials(const term::Store& store, const Budget& budget, std::span<const Question> questions,
         const Sampling& sampling)
      : store_(store),
        budget_(budget),
        questions_(questions),
        view_(sampling.view),
        tape_(store, rootsOf(questions)),
        samples_(store, tape_, sampling) {}

  [[nodiscard]] std::size_t stepsOfOne() const { return tape_.terms().size() + 1; }

  std::optional<term::Assignment> run(std::size_t count, bool areRare) {
    unsigned falseLeads = 0;
    for (unsigned sample = 0; sample < count && falseLeads < kMostFalseLeads; ++sample) {
      budget_.check();
      if (!areRare) budget_.spendOnSteps(stepsOfOne() / kStepsPerWork);
      if (areRare) {
        if (budget_.fuelLeft() == 0) break;
        budget_.spend(1 + stepsOfOne() / kStepsPerWork);
      }
      const auto read = [&](term::SymbolId symbol, std::uint64_t index) {
        return areRare ? samples_.rareValue(sample, symbol, index)
                       : samples_.value(sample, symbol, index);
      };
      tape_.run(read);
      std::size_t lead = 0;
      while (lead < questions_.size() && (tape_.root(2 * lead) & tape_.root(2 * lead + 1)) == 0)
        ++lead;
      if (lead == questions_.size()) continue;
      term::Assignment witness = cellsRead(store_, questions_[lead], read);
      if (view_ == term::View::Ieee || holds(store_, questions_[lead], view_, witness))
        return witness;
      ++falseLeads;
    }
    return std::nullopt;
  }

 private:
  static std::vector<Term> rootsOf(std::span<const Question> questions) {
    std::vector<Term> roots;
    for (const Question& question : questions)
      roots.insert(roots.end(), {question.condition, question.given});
    return roots;
  }

  const term::Store& store_;
  const Budget& budget_;
  std::span<const Question> questions_;
  term::View view_;
  Tape tape_;
  Samples samples_;
};

}  // namespace

std::optional<term::Assignment> findBySampling(const term::Store& store, const Budget& budget,
                                               std::span<const Question> questions,
                                               const Sampling& sampling) {
  Trials trials(store, budget, questions, sampling);
  const std::size_t affordable = kMostSampledSteps / trials.stepsOfOne() + kFewestSamples;
  return trials.run(std::min<std::size_t>(sampling.count, affordable), false);
}

std::optional<term::Assignment> findByLongSampling(const term::Store& store, const Budget& budget,
                                                   std::span<const Question> questions,
                                                   const Sampling& sampling, std::uint64_t steps) {
  // Drawing the values of a small question takes longer than evaluating it.
  constexpr std::size_t kStepsToDraw = 50;
  Trials trials(store, budget, questions, sampling);
  return trials.run(steps / (trials.stepsOfOne() + kStepsToDraw), true);
}

std::vector<std::pair<Term, std::uint64_t>> signaturesOf(const term::Store& store,
                                                         std::span<const Term> roots,
                                                         const Sampling& sampling) {
  Tape tape(store, roots);
  const Samples samples(store, tape, sampling);
  const std::vector<Term>& terms = tape.terms();
  std::vector<std::pair<Term, std::uint64_t>> signatures;
  signatures.reserve(terms.size());
  for (const Term term : terms) signatures.emplace_back(term, 0);
  std::vector<std::uint64_t> first(terms.size());
  for (unsigned sample = 0; sample < sampling.count; ++sample) {
    tape.run([&](term::SymbolId symbol, std::uint64_t index) {
      const std::uint64_t bits = samples.value(sample, symbol, index);
      const Type type = store.symbol(symbol).scalar.type;
      // Sums of whole numbers are exact, whatever their order.
      if (!type.isFloat() || sampling.view == term::View::Ieee) return bits;
      return term::fromDouble(type,
                              std::round(std::clamp(term::toDouble(type, bits), -40.0, 40.0)));
    });
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const Type type = store.type(terms[i]);
      std::uint64_t bits = tape.value(i);
      if (type.isFloat() && sampling.view == term::View::Real)
        bits = term::fromDouble(term::kF16, term::toDouble(type, bits) + 0.0);
      if (sample == 0) first[i] = bits;
      // Relative to the first value, so that a term that never changes keeps the hash 0.
      if (bits != first[i])
        signatures[i].second = mix(mix(signatures[i].second, sample), mix(first[i], bits));
    }
  }
  return signatures;
}

std::optional<term::Assignment> sampleInParts(term::Store& store, const Budget& budget,
                                              const Question& question, const Sampling& sampling) {
  if (store.node(question.condition).op != term::Op::And) return std::nullopt;
  const Assumptions parts(store, {question.condition, question.given});
  if (parts.groups().size() < 2) return std::nullopt;
  term::Assignment whole;
  for (const Term group : parts.groups()) {
    const Question part{group};
    auto witness = findBySampling(store, budget, {&part, 1}, sampling);
    if (!witness) return std::nullopt;
    whole.cells.merge(witness->cells);
  }
  return holds(store, question, sampling.view, whole) ? std::optional(std::move(whole))
                                                      : std::nullopt;
}

}  // namespace clprove::solver
