#include "prove/refute/explain/sum_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "prove/refute/explain/cells.hpp"
#include "term/evaluate.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::prove {
namespace {

using term::Op;
using term::Term;
using Mark = plan::SumTree::Mark;

constexpr std::size_t kMostLeaves = 16;
constexpr std::size_t kMostMissing = 6;
constexpr std::size_t kLongestPath = 12;
constexpr std::size_t kLongestLabel = 40;

/// A term as part of a sum. A multiply-add is two: the whole, and its product.
struct Part {
  Term term = term::kNone;
  bool isProduct = false;
};

struct Census {
  std::uint64_t leaves = 0;  ///< Zero until counted.
  Part marked;               ///< One of the leaves that should not be there.
  Part oldest;
  Part newest;
};

class TreeMaker {
 public:
  TreeMaker(const plan::Plan& plan, bool isSigned, const Faults& faults,
            const term::Assignment& inputs)
      : plan_(plan),
        store_(*plan.terms),
        isSigned_(isSigned),
        faults_(faults),
        evaluate_(store_, inputs) {}

  std::optional<plan::SumTree> make(Term sum) {
    const Part root = bare(sum);
    if (!halves(root)) return std::nullopt;
    count(root.term);
    add(root, std::nullopt);
    // What is wrong is opened first; the rest as far as there is room.
    for (std::size_t leaves = 1; leaves < kMostLeaves && !closed_.empty(); ++leaves) {
      auto next = std::find_if(closed_.begin(), closed_.end(),
                               [&](const auto& entry) { return isWrong(entry.first); });
      if (next == closed_.end()) next = closed_.begin();
      const auto [part, node] = *next;
      closed_.erase(next);
      open(part, node);
    }
    addMissing();
    return tree_;
  }

 private:
  /// Without the wrappers and the zeros that add nothing.
  [[nodiscard]] Part bare(Term term) const {
    const auto isZero = [&](Term t) { return store_.isConstant(t) && store_.immediate(t) == 0; };
    for (;;) {
      const term::Node& node = store_.node(term);
      if (node.op == Op::Reordered || (node.op == Op::FAdd && isZero(node.b)))
        term = node.a;
      else if (node.op == Op::FAdd && isZero(node.a))
        term = node.b;
      else
        return {term, (node.op == Op::Fma || node.op == Op::FMulAdd) && isZero(node.c)};
    }
  }

  [[nodiscard]] std::optional<std::array<Part, 2>> halves(Part part) const {
    const term::Node& node = store_.node(part.term);
    if (part.isProduct) return std::nullopt;
    if (node.op == Op::Fma || node.op == Op::FMulAdd) return {{bare(node.c), {part.term, true}}};
    if (node.op != Op::Add && node.op != Op::FAdd) return std::nullopt;
    return {{bare(node.a), bare(node.b)}};
  }

  [[nodiscard]] std::string leafName(Part leaf) const {
    const term::Node& node = store_.node(leaf.term);
    const auto text = [&](Term term) { return term::toString(store_, term, kLongestLabel); };
    if (leaf.isProduct)
      return productName(plan_, {node.a, node.b}).value_or(text(node.a) + " * " + text(node.b));
    const auto name = productName(plan_, {leaf.term});
    return name ? *name : text(leaf.term);
  }

  [[nodiscard]] Census censusOf(Part part) const {
    if (halves(part)) return census_.get(part.term);
    const bool marked = !faults_.surplus.empty() && faults_.surplus.contains(leafName(part));
    return {1, marked ? part : Part{}, part, part};
  }

  [[nodiscard]] bool isWrong(Part part) const { return censusOf(part).marked.term != term::kNone; }

  void count(Term root) {
    constexpr std::uint64_t kCountless = std::uint64_t{1} << 62;
    std::vector<Term> stack;
    term::demand(stack, root, [&](Term term) {
      Census total;
      const std::array<Part, 2> both = *halves({term});
      for (const Part half : both) {
        const Census census = censusOf(half);
        if (census.leaves == 0) return half.term;
        if (total.leaves == 0 || census.oldest.term < total.oldest.term)
          total.oldest = census.oldest;
        if (census.newest.term > total.newest.term) total.newest = census.newest;
        total.leaves = std::min(total.leaves + census.leaves, kCountless);
        if (census.marked.term != term::kNone) total.marked = census.marked;
      }
      census_[term] = total;
      return term::kNone;
    });
  }

  std::string valueOf(Part part) {
    const term::Node& node = store_.node(part.term);
    const Term term = part.isProduct ? store_.binary(Op::FMul, node.a, node.b) : part.term;
    return term::formatValue({node.type, isSigned_}, evaluate_(term));
  }

  [[nodiscard]] std::string labelOf(Part part) const {
    const Census census = censusOf(part);
    if (census.leaves == 1) return leafName(part);
    if (isWrong(part))
      return fmt::format("{} among {} terms", leafName(census.marked), census.leaves);
    const std::string between = fmt::format(" + ({} more) + ", census.leaves - 2);
    return leafName(census.oldest) + (census.leaves > 2 ? between : " + ") +
           leafName(census.newest);
  }

  /// Adds a leaf, or a whole sum as one line until it is opened.
  void add(Part part, std::optional<std::uint32_t> parent) {
    const Census census = censusOf(part);
    plan::SumTree::Node node{labelOf(part), valueOf(part), Mark::Right, parent};
    if (isWrong(part)) node.mark = faults_.surplus.at(leafName(census.marked));
    if (census.leaves > 1) closed_.emplace_back(part, tree_.nodes.size());
    tree_.nodes.push_back(std::move(node));
  }

  void open(Part part, std::uint32_t node) {
    tree_.nodes[node].label.clear();
    tree_.nodes[node].mark = Mark::Right;
    // A loop's sum is a long chain; the way down it to a wrong term is drawn as one addition.
    Part end = part;
    std::size_t length = 0;
    for (auto both = halves(end); both && isWrong((*both)[0]) != isWrong((*both)[1]); ++length) {
      end = (*both)[isWrong((*both)[0]) ? 0 : 1];
      both = halves(end);
    }
    if (length > kLongestPath) {
      add(end, node);
      const std::uint64_t others = censusOf(part).leaves - censusOf(end).leaves;
      tree_.nodes.push_back({fmt::format("{} other terms", others), "", Mark::Right, node});
    } else {
      std::array<Part, 2> both = *halves(part);
      if (censusOf(both[1]).oldest.term < censusOf(both[0]).oldest.term)
        std::swap(both[0], both[1]);
      for (const Part half : both) add(half, node);
    }
  }

  void addMissing() {
    const std::size_t count = faults_.missing.size();
    const std::size_t shown = count > kMostMissing ? kMostMissing - 1 : count;
    for (std::size_t i = 0; i < shown; ++i) {
      const auto& [name, term] = faults_.missing[i];
      tree_.nodes.push_back({name, valueOf({term}), Mark::Missing, std::nullopt});
    }
    if (shown < count)
      tree_.nodes.push_back({fmt::format("{} more", count - shown), "", Mark::Missing, {}});
  }

  const plan::Plan& plan_;
  term::Store& store_;
  bool isSigned_;
  const Faults& faults_;
  term::Evaluator evaluate_;
  term::TermMap<Census> census_;
  std::deque<std::pair<Part, std::uint32_t>> closed_;  ///< With their nodes, widest first.
  plan::SumTree tree_;
};

}  // namespace

std::optional<plan::SumTree> drawSum(const plan::Plan& plan, Term sum, bool isSigned,
                                     const Faults& faults, const term::Assignment& inputs) {
  return TreeMaker(plan, isSigned, faults, inputs).make(sum);
}

}  // namespace clprove::prove
