// Everything that reasons about terms, against evaluation on seeded random terms and inputs.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "random_terms.hpp"
#include "term/definedness.hpp"
#include "term/intervals.hpp"
#include "term/normal/exporter.hpp"
#include "term/normal/normalizer.hpp"
#include "term/normal_form.hpp"
#include "term/traverse.hpp"

namespace clprove::term::test {
namespace {

constexpr unsigned kInputsPerSeed = 12;

void report(const std::string& what, unsigned seed, const Store& store, Term term,
            Term other = kFalse) {
  FAIL(what << ", seed " << seed << ": " << toString(store, term, 600) << " against "
            << toString(store, other, 600));
}

bool sameValue(Type type, std::uint64_t x, std::uint64_t y) {
  return x == y || (type.isFloat() && isNan(type, x) && isNan(type, y));
}

bool holds(const Interval& range, Type type, std::uint64_t bits) {
  const std::int64_t value = signExtend(bits, type.bits());
  return range.unsignedLow <= bits && bits <= range.unsignedHigh && range.signedLow <= value &&
         value <= range.signedHigh && (bits == 0 || std::countr_zero(bits) >= range.trailingZeros);
}

bool holds(const FloatRange& range, double value) { return range.contains(value); }

/// False only if the two certainly differ over the reals.
bool mayAgree(Store& store, ExactEvaluator& exact, Term x, Term y) {
  return exact.integer(store.verbatim(Op::Eq, kBool, x, y)).value_or(1) == 1;
}

/// The real view says nothing of a term in which an operation leaves its domain.
bool staysInDomains(const Store& store, ExactEvaluator& exact, Term x, Term y = kFalse) {
  return std::ranges::all_of(reachable(store, std::array{x, y}), [&](Term part) {
    return !store.type(part).isFloat() || std::isfinite(exact.real(part).value_or(0)) ||
           (store.has(part, kHasNonFinite) && !store.has(part, kHasPartial));
  });
}

/// The normal form of each made term at one strength, as a term.
std::vector<Term> normalForms(RandomTerms& terms, View view, normal::Strength strength) {
  const Budget budget;
  Intervals intervals(terms.store);
  normal::Unfolder unfolder(terms.store, intervals, view);
  normal::Normalizer normalizer(terms.store, unfolder, intervals, budget, view, strength);
  normal::Exporter exporter(terms.store, normalizer.algebra(), view);
  std::vector<Term> forms(terms.pairs.size());
  // Users first, so that long sums are walked in one go.
  for (std::size_t i = forms.size(); i-- > 0;) {
    unfolder.countUses(terms.pairs[i].made);
    forms[i] = exporter(normalizer(terms.pairs[i].made));
  }
  return forms;
}

}  // namespace

TEST_CASE("make keeps the value of a term") {
  for (unsigned seed = 0; seed < seedCount(1500); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 2 == 0});
    for (unsigned i = 0; i < kInputsPerSeed; ++i) {
      Evaluator value(terms.store, terms.randomInputs(false));
      for (const auto& [verbatim, made] : terms.pairs) {
        const Type type = terms.store.type(verbatim);
        if (type != terms.store.type(made) || !sameValue(type, value(verbatim), value(made))) {
          report("rewritten wrongly", seed, terms.store, verbatim, made);
        }
      }
    }
  }
}

TEST_CASE("intervals hold every IEEE value, under guards too") {
  for (unsigned seed = 0; seed < seedCount(600); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 2 == 0});
    Intervals intervals(terms.store);
    for (unsigned i = 0; i < kInputsPerSeed; ++i) {
      Evaluator value(terms.store, terms.randomInputs(false));
      Term guard = kTrue;
      for (const auto& [verbatim, made] : terms.pairs) {
        if (terms.store.type(made) != kBool || terms.below(3) != 0) continue;
        guard = terms.store.both(guard, value(made) != 0 ? made : terms.store.negate(made));
      }
      for (const auto& pair : terms.pairs) {
        const Term term = i % 2 == 0 ? pair.made : pair.verbatim;
        const Type type = terms.store.type(term);
        if (type.isFloat() ? !holds(intervals.ofFloat(term), toDouble(type, value(term)))
                           : !holds(intervals.of(term), type, value(term))) {
          report("out of its interval", seed, terms.store, term);
        }
        if (!type.isFloat() && !holds(intervals.under(guard, term), type, value(term))) {
          report("out of its guarded interval", seed, terms.store, term, guard);
        }
      }
    }
  }
}

TEST_CASE("intervals hold every real value") {
  for (unsigned seed = 0; seed < seedCount(200); ++seed) {
    RandomTerms terms(seed, {.floats = true});
    Intervals intervals(terms.store);
    for (unsigned i = 0; i < kInputsPerSeed; ++i) {
      ExactEvaluator exact(terms.store, terms.randomInputs(true));
      for (const auto& [term, made] : terms.pairs) {
        const auto real = exact.real(term);
        const auto bits = exact.integer(term);
        if ((real && !holds(intervals.ofFloat(term), *real)) ||
            (bits && !holds(intervals.of(term), terms.store.type(term), *bits))) {
          report("out of its interval", seed, terms.store, term);
        }
      }
    }
  }
}

TEST_CASE("a term that is called defined does not depend on uninitialised cells") {
  unsigned defined = 0;
  for (unsigned seed = 0; seed < seedCount(400); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 4 == 0, .uninitialized = true});
    Definedness definedness(terms.store);
    for (unsigned i = 0; i < kInputsPerSeed; ++i) {
      const CellReader inputs = terms.randomInputs(false);
      const CellReader garbage = terms.randomInputs(false);
      Evaluator value(terms.store, inputs);
      Evaluator other(terms.store, [&](SymbolId id, std::uint64_t index) {
        return (terms.store.symbol(id).role == Symbol::Role::Uninitialized ? garbage : inputs)(
            id, index);
      });
      for (const auto& [verbatim, term] : terms.pairs) {
        if (!terms.store.has(term, kHasUninitialized) ||
            value(definedness.undefinedWhen(term)) != 0)
          continue;
        ++defined;
        if (value(term) != other(term)) report("depends on garbage", seed, terms.store, term);
      }
    }
  }
  CHECK(defined > 1000);
}

TEST_CASE("normal forms keep the IEEE value") {
  for (unsigned seed = 0; seed < seedCount(1500); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 8 == 0});
    for (const auto strength : {normal::Strength::Factored, normal::Strength::Expanded}) {
      const std::vector<Term> forms = normalForms(terms, View::Ieee, strength);
      for (unsigned i = 0; i < kInputsPerSeed; ++i) {
        Evaluator value(terms.store, terms.randomInputs(false));
        for (std::size_t k = 0; k < forms.size(); ++k) {
          const Term term = terms.pairs[k].made;
          const Type type = terms.store.type(term);
          if (type != terms.store.type(forms[k]) ||
              !sameValue(type, value(term), value(forms[k]))) {
            report("normalised wrongly", seed, terms.store, term, forms[k]);
          }
        }
      }
    }
  }
}

TEST_CASE("normal forms keep the real value") {
  for (unsigned seed = 0; seed < seedCount(400); ++seed) {
    RandomTerms terms(seed, {.floats = true, .tameConstants = true});
    for (const auto strength : {normal::Strength::Factored, normal::Strength::Expanded}) {
      const std::vector<Term> forms = normalForms(terms, View::Real, strength);
      for (unsigned i = 0; i < kInputsPerSeed / 2; ++i) {
        ExactEvaluator exact(terms.store, terms.randomInputs(true));
        for (std::size_t k = 0; k < forms.size(); ++k) {
          if (!mayAgree(terms.store, exact, terms.pairs[k].made, forms[k]) &&
              staysInDomains(terms.store, exact, terms.pairs[k].made)) {
            report("normalised wrongly", seed, terms.store, terms.pairs[k].made, forms[k]);
          }
        }
      }
    }
  }
}

TEST_CASE("terms that are called equal have one real value") {
  unsigned found = 0;
  for (unsigned seed = 0; seed < seedCount(60); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 2 == 0, .tameConstants = true});
    const Budget budget;
    NormalForms forms(terms.store, View::Real, budget);
    ExactEvaluator exact(terms.store, terms.randomInputs(true));
    for (const auto& [ignored, x] : terms.pairs) {
      for (const auto& [unused, y] : terms.pairs) {
        if (x >= y || terms.store.type(x) != terms.store.type(y) || !forms.equal(x, y)) continue;
        ++found;
        if (!mayAgree(terms.store, exact, x, y) && staysInDomains(terms.store, exact, x, y))
          report("not equal", seed, terms.store, x, y);
      }
    }
  }
  CHECK(found > 100);
}

TEST_CASE("where two terms differ, one of their residuals holds") {
  unsigned differing = 0;
  for (unsigned seed = 0; seed < seedCount(200); ++seed) {
    RandomTerms terms(seed, {.floats = seed % 2 == 0, .tameConstants = true});
    const Budget budget;
    NormalForms forms(terms.store, View::Real, budget);
    ExactEvaluator exact(terms.store, terms.randomInputs(true));
    for (unsigned i = 0; i < 100; ++i) {
      const Term x = terms.pairs[terms.below(terms.pairs.size())].made;
      const Term y = terms.pairs[terms.below(terms.pairs.size())].made;
      if (terms.store.type(x) != terms.store.type(y) || mayAgree(terms.store, exact, x, y) ||
          !staysInDomains(terms.store, exact, x, y))
        continue;
      const std::size_t symbols = terms.store.symbolCount();
      const auto residuals = forms.residuals(x, y);
      // The value of a new symbol is not at hand.
      if (terms.store.symbolCount() != symbols) break;
      if (!residuals) continue;
      ++differing;
      if (std::ranges::all_of(*residuals, [&](Term one) { return exact.integer(one) == 0; })) {
        report("no residual holds", seed, terms.store, x, y);
      }
    }
  }
  CHECK(differing > 100);
}

}  // namespace clprove::term::test
