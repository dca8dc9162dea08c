#include "summary/results/progressions.hpp"

#include "term/term_map.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kShortestProgression = 8;

/// Guesses what is `a` where `u` is 0 and `b` where it is 1.
class Interpolation {
 public:
  Interpolation(Values& values, Atom u) : values_(values), u_(Polynomial::of(u)) {}

  Polynomial of(const Polynomial& a, const Polynomial& b) { return a + (b - a) * u_; }

  Formula ofFormulas(Formula a, Formula b) {
    const arith::FormulaNode& first = algebra_.formula(a);
    const arith::FormulaNode& second = algebra_.formula(b);
    if (a == b || first.kind != second.kind || first.parts.size() != second.parts.size()) return a;
    if (first.kind == arith::FormulaNode::Kind::AtLeastZero)
      return algebra_.atLeastZero(of(first.polynomial, second.polynomial));
    std::vector<Formula> parts = first.parts;
    for (std::size_t at = 0; at < parts.size(); ++at)
      parts[at] = ofFormulas(parts[at], second.parts[at]);
    return first.kind == arith::FormulaNode::Kind::All ? algebra_.all(parts) : algebra_.any(parts);
  }

  Term ofTerms(Term a, Term b) {
    term::Store& store = values_.store;
    const term::Node first = store.node(a);
    const term::Node second = store.node(b);
    const Leaf* mine = values_.leafOf(a);
    const Leaf* theirs = values_.leafOf(b);
    if (a == b || first.op != second.op || first.type != second.type || ++steps_ > kMostSteps)
      return a;
    if (mine != nullptr && theirs != nullptr && mine->kind == theirs->kind) {
      if (mine->kind == Leaf::Kind::Cell)
        return values_.cell(mine->table, of(mine->index, theirs->index));
      if (mine->kind == Leaf::Kind::Number)
        return values_.number(first.type, of(mine->index, theirs->index));
      if (mine->kind == Leaf::Kind::Condition)
        return values_.condition(ofFormulas(mine->condition, theirs->condition));
    }
    if (first.op <= Op::InputAt) return a;
    std::array<Term, 3> parts = term::operands(first);
    for (std::size_t at = 0; at < parts.size(); ++at)
      parts[at] = ofTerms(parts[at], term::operands(second)[at]);
    return store.make(first.op, first.type, parts[0], parts[1], parts[2], first.aux);
  }

 private:
  static constexpr unsigned kMostSteps = 256;

  Values& values_;
  arith::Algebra& algebra_ = values_.indices.algebra;
  Polynomial u_;
  unsigned steps_ = 0;
};

/// Adds the row as one part if each of its parts is the very instance of that.
void addRow(Values& values, const Parts& row, Parts& all) {
  if (row.size() >= kShortestProgression) {
    const Atom u = values.indices.fresh({0, Int{row.size()} - 1});
    Interpolation between(values, u);
    Part whole{row[0].variables, between.ofFormulas(row[0].domain, row[1].domain),
               between.ofTerms(row[0].body, row[1].body)};
    std::size_t count = 0;
    for (; count < row.size(); ++count) {
      arith::Substitution instance(values.indices.algebra);
      instance.set(u, Int{count});
      if (Part{whole.variables, instance(whole.domain), values.substitute(whole.body, instance)} !=
          row[count])
        break;
    }
    whole.variables.push_back(u);
    if (count == row.size()) return all.push_back(std::move(whole));
  }
  all.insert(all.end(), row.begin(), row.end());
}

}  // namespace

Term inProgression(Values& values, std::span<const Term> row, const Polynomial& index) {
  const Atom u = values.indices.fresh({0, Int{row.size()} - 1});
  const Term whole = Interpolation(values, u).ofTerms(row[0], row[1]);
  const auto at = [&](const Polynomial& number) {
    arith::Substitution instance(values.indices.algebra);
    instance.set(u, number);
    return values.substitute(whole, instance);
  };
  for (std::size_t number = 0; number < row.size(); ++number) {
    if (at(Int{number}) != row[number]) return kNone;
  }
  return at(index);
}

Parts rolledUp(Values& values, const Parts& parts) {
  if (parts.size() < kShortestProgression) return parts;
  // By the first cell that each reads.
  struct Row {
    TableId table;
    Polynomial base;
    std::multimap<Int, Part> parts;
  };
  std::vector<Row> rows;
  Parts all;
  for (const Part& part : parts) {
    const std::vector<Term> leaves = values.leavesOf(part.body);
    const auto first = std::ranges::find_if(
        leaves, [&](Term leaf) { return values.leafOf(leaf)->kind == Leaf::Kind::Cell; });
    if (first == leaves.end()) {
      all.push_back(part);
      continue;
    }
    const Leaf& cell = *values.leafOf(*first);
    const Polynomial base = cell.index - cell.index.constant();
    auto row = std::ranges::find_if(
        rows, [&](const Row& one) { return one.table == cell.table && one.base == base; });
    if (row == rows.end()) row = rows.insert(row, {cell.table, base});
    row->parts.emplace(cell.index.constant(), part);
  }
  for (const Row& row : rows) {
    Parts sorted;
    for (const auto& entry : row.parts) sorted.push_back(entry.second);
    addRow(values, sorted, all);
  }
  return all;
}

}  // namespace clprove::summary
