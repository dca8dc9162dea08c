#include "term/store.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>
#include <utility>

#include "support/error.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/float_folding.hpp"
#include "term/node_table.hpp"
#include "term/rewrite/rule.hpp"
#include "term/term_map.hpp"

namespace clprove::term {
namespace {

/// Rules build their results with `make`; past this nesting they are no longer tried.
constexpr unsigned kMaxRewriteDepth = 100;

std::uint8_t flagOf(Symbol::Role role) {
  switch (role) {
    case Symbol::Role::Choice: return kHasChoice;
    case Symbol::Role::Uninitialized: return kHasUninitialized;
    case Symbol::Role::Snapshot: return kHasSnapshot;
    case Symbol::Role::Input: break;
  }
  return kHasInput;
}

Node leaf(Op op, Type type, std::uint64_t immediate, SymbolId symbol) {
  return {op,
          type,
          0,
          0,
          static_cast<std::uint32_t>(immediate),
          static_cast<std::uint32_t>(immediate >> 32),
          symbol};
}

std::uint8_t floatFlags(const Node& node) {
  if (node.op == Op::FDiv || node.op == Op::FSqrt || node.op == Op::Call) {
    return kHasFloat | kHasPartial;
  }
  const bool isNonFinite =
      node.op == Op::Const && !isFinite(node.type, node.a | std::uint64_t{node.b} << 32);
  return isNonFinite ? kHasFloat | kHasNonFinite : kHasFloat;
}

/// A conjunction keeps its order, since a guard is a chain of them, oldest condition first.
bool operandsMaySwap(const Node& node) {
  if (node.op == Op::Fma || node.op == Op::FMulAdd) return true;
  return info(node.op).commutative && !(node.op == Op::And && node.type == kBool);
}

struct Free {
  void operator()(void* block) const { std::free(block); }
};

}  // namespace

/// A hash table of millions of nodes misses the cache at every probe, so most nodes stay out of
/// it: array cells are found by their index, and an operation through its newest operand if it is
/// the first to have that one as its newest.
struct Store::Tables {
  struct Chunk {
    Node nodes[1U << kChunkBits];
    Term firstUsers[1U << kChunkBits];
  };

  Term& firstUser(Term term) {
    return chunks[term >> kChunkBits]->firstUsers[term & ((1U << kChunkBits) - 1)];
  }

  std::vector<std::unique_ptr<Chunk, Free>> chunks;
  std::vector<TermMap<Term>> cells;  ///< By symbol, then by index.
  IndexTable leaves;
  IndexTable operations;
  TermMap<std::uint64_t> groundBits;
  const rewrite::RulesByOp& rules = rewrite::rulesByOp();
  unsigned rewriteDepth = 0;
};

Store::Store() : tables_(std::make_unique<Tables>()) {
  // kNone is no Const, and has no flags to pass on.
  append({Op::Input});
  append(leaf(Op::Const, kBool, 0, 0));
  append(leaf(Op::Const, kBool, 1, 0));
}

Store::~Store() = default;

SymbolId Store::addSymbol(Symbol symbol) {
  symbols_.push_back(std::move(symbol));
  tables_->cells.emplace_back();
  return static_cast<SymbolId>(symbols_.size() - 1);
}

Term Store::append(Node node) {
  constexpr std::size_t kChunkSize = std::size_t{1} << kChunkBits;
  if (size_ % kChunkSize == 0) {
    if (size_ + kChunkSize > std::numeric_limits<Term>::max()) {
      throw GaveUp(GaveUp::Reason::Limit, "the check needs more than 2^32 terms",
                   "try a smaller launch");
    }
    // Left untouched, so that a small store costs only the pages that it uses.
    auto* chunk = static_cast<Tables::Chunk*>(std::malloc(sizeof(Tables::Chunk)));
    if (chunk == nullptr) throw std::bad_alloc();
    tables_->chunks.emplace_back(chunk);
    chunks_.push_back(chunk->nodes);
  }
  for (const Term operand : operands(node)) {
    if (operand != kNone) node.flags |= this->node(operand).flags & ~kGround;
  }
  if (node.type.isFloat()) node.flags |= floatFlags(node);
  const auto term = static_cast<Term>(size_++);
  chunks_.back()[term % kChunkSize] = node;
  tables_->firstUser(term) = kNone;
  return term;
}

Term Store::intern(const Node& wanted) {
  const auto matches = [&](Term term) { return sameOperation(node(term), wanted); };
  const auto create = [&] { return append(wanted); };
  if (wanted.op <= Op::InputAt) return tables_->leaves.findOrAdd(hashOf(wanted), matches, create);

  Term& first = tables_->firstUser(std::max({wanted.a, wanted.b, wanted.c}));
  if (first == kNone) return first = create();
  return matches(first) ? first : tables_->operations.findOrAdd(hashOf(wanted), matches, create);
}

Term Store::constant(Type type, std::uint64_t bits) {
  if (type == kBool) return (bits & 1) != 0 ? kTrue : kFalse;
  return intern(leaf(Op::Const, type, bits & type.mask(), 0));
}

Term Store::input(SymbolId symbol, std::uint64_t index) {
  constexpr std::uint64_t kMaxIndexedCell = 1U << 28;
  const Symbol& source = symbols_[symbol];
  Node cell = leaf(Op::Input, source.scalar.type, index, symbol);
  cell.flags = flagOf(source.role);
  if (!source.isArray || index >= kMaxIndexedCell) return intern(cell);
  Term& known = tables_->cells[symbol][static_cast<Term>(index)];
  if (known == kNone) known = append(cell);
  return known;
}

Term Store::inputAt(SymbolId symbol, Term index) {
  if (isConstant(index)) return input(symbol, immediate(index));
  const Symbol& source = symbols_[symbol];
  return intern({Op::InputAt, source.scalar.type, flagOf(source.role), 0, index, kNone, symbol});
}

Term Store::verbatim(Op op, Type type, Term a, Term b, Term c, std::uint8_t aux) {
  return intern({op, type, 0, aux, a, b, c});
}

std::uint64_t Store::groundBits(Term term) const {
  return isConstant(term) ? immediate(term) : tables_->groundBits.get(term);
}

Term Store::fold(const Node& wanted) {
  bool allConstant = true;
  for (const Term operand : operands(wanted)) {
    if (operand == kNone || isConstant(operand)) continue;
    if (!has(operand, kGround)) return kNone;
    allConstant = false;
  }
  if (wanted.op == Op::Ite) return kNone;
  const ConcreteOperation operation{wanted.op,           wanted.type,          type(wanted.a),
                                    wanted.aux,          groundBits(wanted.a), groundBits(wanted.b),
                                    groundBits(wanted.c)};
  const std::uint64_t bits = evaluateOp(operation.op, operation.result, operation.operand,
                                        operation.aux, operation.a, operation.b, operation.c);
  const Folding folding = foldingOf(operation, bits, allConstant);
  if (folding == Folding::Never) return kNone;
  if (folding == Folding::ToConstant) return constant(wanted.type, bits);
  const Term term = intern(wanted);
  chunks_[term >> kChunkBits][term & ((1U << kChunkBits) - 1)].flags |= kGround;
  tables_->groundBits[term] = bits;
  return term;
}

Term Store::make(Op op, Type type, Term a, Term b, Term c, std::uint8_t aux) {
  if (op == Op::Ne) return negate(eq(a, b));
  if (op == Op::Ule) return negate(compare(Op::Ult, b, a));
  if (op == Op::Sle) return negate(compare(Op::Slt, b, a));

  Node wanted{op, type, 0, aux, a, b, c};
  if (operandsMaySwap(wanted) && std::pair{isConstant(b), b} < std::pair{isConstant(a), a}) {
    std::swap(wanted.a, wanted.b);
  }
  if (isConstant(wanted.a) || has(wanted.a, kGround)) {
    if (const Term folded = fold(wanted); folded != kNone) return folded;
  }

  Term result = kNone;
  if (tables_->rewriteDepth < kMaxRewriteDepth) {
    const bool hasConstant = isConstant(wanted.a) || isConstant(wanted.b);
    ++tables_->rewriteDepth;
    for (const rewrite::Apply apply : tables_->rules[static_cast<unsigned>(op)][hasConstant]) {
      result = apply(*this, wanted);
      if (result != kNone) break;
    }
    --tables_->rewriteDepth;
  }
  return result != kNone ? result : intern(wanted);
}

Term Store::resize(Term a, Type to, bool isSigned) {
  if (type(a) == to) return a;
  if (to.bits() < type(a).bits()) return make(Op::Extract, to, a);
  return make(isSigned ? Op::SExt : Op::ZExt, to, a);
}

}  // namespace clprove::term
