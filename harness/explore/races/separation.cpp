#include "explore/races/separation.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "explore/order/laws.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

constexpr std::uint64_t kMostPairs = 1 << 24;
constexpr std::uint64_t kWorkOfPattern = 32;
constexpr std::size_t kMostQuestions = 512;
constexpr std::uint64_t kSeveralOwners = ~std::uint64_t{0};

/// An access and the laws behind it, over the variables of a pattern.
struct Shape {
  Term condition = kNone;  ///< That it happens, and that the laws hold.
  Term offset = kNone;
  std::vector<Law> laws;
  std::vector<Term> variables;
};

/// What an access's pattern stands for. Whatever only its owner uses is left out, as kNone or as
/// batch 0, so that many accesses come to have one instance.
struct Instance {
  std::size_t shape = 0;
  std::vector<Term> parts;
  std::vector<std::uint32_t> batches;                                   ///< By law.
  friend auto operator<=>(const Instance&, const Instance&) = default;  // NOLINT
};
/// Each with its owner, if it has only one.
using Instances = std::map<Instance, std::uint64_t>;

template <typename Key, typename Map>
void noteOwner(Map& owners, Key key, std::uint64_t owner) {
  std::uint64_t& known = owners.try_emplace(std::move(key), owner).first->second;
  if (known != owner) known = kSeveralOwners;
}

std::array<Term*, 5> termsOf(Law& law) {
  return {&law.unknown, &law.guard, &law.cell, &law.value, &law.amount};
}

/// What an address is a multiple of, but for a constant.
Term indexIn(const term::Store& terms, Term address) {
  for (;; address = terms.node(address).a) {
    const term::Node& node = terms.node(address);
    const bool scales = (node.op == Op::Add || node.op == Op::Mul) && terms.isConstant(node.b);
    if (!scales && node.op != Op::ZExt && node.op != Op::SExt) return address;
  }
}

class Separation {
 public:
  /// With `isCoarse`, only an access's latest atomic counts, and not how it came to its cell. All
  /// the probes of a hash table then have one pattern.
  Separation(Context& context, const PairRule& rule, bool isCoarse)
      : context_(context),
        terms_(context.terms),
        laws_(context.laws()),
        rule_(rule),
        isCoarse_(isCoarse) {}

  bool holds(std::span<const Access* const> first, std::span<const Access* const> second) {
    const bool isOneList = first.data() == second.data();
    sizes_ = {first[0]->size, second[0]->size};
    const auto mine = describe(first);
    if (mine.empty()) return false;
    const auto theirs = isOneList ? mine : describe(second);
    if (theirs.empty()) return false;
    const Instances left = merge(mine);
    const Instances right = merge(theirs);
    if (left.size() * right.size() > kMostPairs) return false;
    for (const auto& [a, ownerOfA] : left) {
      context_.session.budget.burn(right.size());
      for (const auto& [b, ownerOfB] : right) {
        if (isOneList && a < b) break;
        if ((ownerOfA != ownerOfB || ownerOfA == kSeveralOwners) && !areApart(a, b)) return false;
      }
    }
    return true;
  }

 private:
  using Described = std::vector<std::pair<Instance, std::uint64_t>>;

  /// Empty if one of the accesses owes nothing to a law.
  Described describe(std::span<const Access* const> accesses) {
    Described described;
    for (const Access* access : accesses) {
      std::vector<Term> roots{access->guard, context_.term(access->offset, term::kI64)};
      Shape shape{.laws = laws_.lawsOf(roots)};
      if (shape.laws.empty()) return {};
      context_.session.budget.burn(kWorkOfPattern);
      std::vector<Term> opaque;
      if (isCoarse_) {
        shape.laws.resize(1);
        if (shape.laws[0].kind != Law::Kind::Claims) return {};
        opaque = {shape.laws[0].guard, indexIn(terms_, shape.laws[0].cell)};
      }
      roots[0] = terms_.both(roots[0], laws_.factsOf(shape.laws));
      for (Law& law : shape.laws) {
        for (const Term* term : termsOf(law)) roots.push_back(*term);
      }
      const std::uint64_t owner = rule_.owner(*access);
      described.emplace_back(instantiate(std::move(shape), laws_.patternOf(roots, opaque), owner),
                             owner);
    }
    return described;
  }

  Instance instantiate(Shape shape, Pattern pattern, std::uint64_t owner) {
    Instance instance{.parts = std::move(pattern.parts)};
    auto root = pattern.roots.begin();
    shape.condition = *root++;
    shape.offset = *root++;
    std::vector<Term> key = pattern.roots;
    for (Law& law : shape.laws) {
      for (Term* term : termsOf(law)) *term = *root++;
      key.insert(key.end(), {static_cast<Term>(law.kind), static_cast<Term>(law.op)});
      instance.batches.push_back(law.batch);
      noteOwner(batchOwners_, law.batch, owner);
    }
    for (const Term part : instance.parts) noteOwner(partOwners_, part, owner);
    shape.variables = std::move(pattern.variables);
    const auto [entry, isNew] =
        numbers_.try_emplace({std::move(key), shape.variables}, shapes_.size());
    if (isNew) shapes_.push_back(std::move(shape));
    instance.shape = entry->second;
    return instance;
  }

  Instances merge(const Described& described) {
    Instances instances;
    for (auto [instance, owner] : described) {
      for (Term& part : instance.parts) {
        if (partOwners_[part] != kSeveralOwners) part = kNone;
      }
      for (std::uint32_t& batch : instance.batches) {
        if (batchOwners_[batch] != kSeveralOwners) batch = 0;
      }
      noteOwner(instances, std::move(instance), owner);
    }
    return instances;
  }

  bool areApart(const Instance& a, const Instance& b) {
    // For each part of the second, which of the first it is; the count of those stands for none.
    std::vector<std::size_t> shared;
    for (const Term part : b.parts) {
      const auto found = std::find(a.parts.begin(), a.parts.end(), part);
      shared.push_back(part == kNone ? a.parts.size() : found - a.parts.begin());
    }
    std::vector<std::uint64_t> key{a.shape, b.shape};
    key.insert(key.end(), shared.begin(), shared.end());
    for (const std::uint32_t first : a.batches) {
      for (const std::uint32_t second : b.batches) {
        const Kinship kinship = laws_.kinshipOf(first, second);
        key.insert(key.end(), {kinship.isSame ? 1U : 0U, kinship.most});
      }
    }
    if (!asked_.insert(std::move(key)).second) return true;
    return asked_.size() <= kMostQuestions && laws_.isImpossible(overlap(a, b, shared));
  }

  Term overlap(const Instance& a, const Instance& b, const std::vector<std::size_t>& shared) {
    context_.session.budget.burn(kWorkOfPattern);
    const Shape& mine = shapes_[a.shape];
    const Shape& theirs = shapes_[b.shape];
    term::Substitution rename(terms_, term::kHasChoice, [&](Term leaf) {
      if (terms_.node(leaf).op != Op::Input) return leaf;
      const std::size_t number = shared[terms_.immediate(leaf)];
      return number < mine.variables.size() ? mine.variables[number] : twinOf(terms_, leaf);
    });
    Term condition = terms_.both(mine.condition, rename(theirs.condition));
    for (std::size_t j = 0; j < theirs.laws.size(); ++j) {
      Law other = theirs.laws[j];
      for (Term* term : termsOf(other)) *term = *term == kNone ? kNone : rename(*term);
      for (std::size_t i = 0; i < mine.laws.size(); ++i) {
        if (mine.laws[i].unknown == other.unknown) continue;
        const Kinship kinship = laws_.kinshipOf(a.batches[i], b.batches[j]);
        condition = terms_.both(condition, laws_.relate(mine.laws[i], other, kinship));
      }
    }
    return terms_.both(condition, bytesOverlap(context_, mine.offset, sizes_[0],
                                               rename(theirs.offset), sizes_[1]));
  }

  Context& context_;
  term::Store& terms_;
  Laws& laws_;
  const PairRule& rule_;
  bool isCoarse_;
  std::array<unsigned, 2> sizes_{};
  std::vector<Shape> shapes_;
  std::map<std::pair<std::vector<Term>, std::vector<Term>>, std::size_t> numbers_;
  absl::flat_hash_map<Term, std::uint64_t> partOwners_;
  absl::flat_hash_map<std::uint32_t, std::uint64_t> batchOwners_;
  absl::flat_hash_set<std::vector<std::uint64_t>> asked_;
};

}  // namespace

bool areKeptApartByLaws(Context& context, std::span<const Access* const> first,
                        std::span<const Access* const> second, const PairRule& rule) {
  return !context.laws().empty() && (Separation(context, rule, true).holds(first, second) ||
                                     Separation(context, rule, false).holds(first, second));
}

}  // namespace clprove::explore
