#include "term/store.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <limits>
#include <utility>

#include "support/error.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/float_folding.hpp"
#include "term/huge_pages.hpp"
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

[[gnu::always_inline]] inline std::uint8_t floatFlags(const Node& node) {
  if (node.op == Op::FDiv || node.op == Op::FSqrt || node.op == Op::Call ||
      node.op == Op::Bitcast) {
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
  struct Page {
    Node nodes[kChunkSize];
    Term firstUsers[kChunkSize];
  };

  Term& firstUser(const Chunk& chunk, Term term) {
    if (chunk.mask == 0) return firstUsersOfCells[term];
    return reinterpret_cast<Page*>(chunk.nodes)->firstUsers[term & chunk.mask];
  }

  /// The first page comes alone, so that a small store costs only the memory that it uses.
  void addPage() {
    constexpr std::size_t kPagesPerBlock = 8;
    if (pageCount == 0 || pageCount % kPagesPerBlock == 1) {
      blocks.emplace_back(allocateBlock((pageCount == 0 ? 1 : kPagesPerBlock) * sizeof(Page)));
      page = static_cast<Page*>(blocks.back().get());
    } else {
      ++page;
    }
    ++pageCount;
  }

  std::vector<std::unique_ptr<void, Free>> blocks;
  Page* page = nullptr;  ///< The one being filled.
  std::size_t pageCount = 0;
  std::deque<Node> sharedNodes;      ///< One for each chunk of cells.
  std::vector<TermMap<Term>> cells;  ///< Those with nodes: by symbol, then by index.
  TermMap<Term> firstUsersOfCells;
  IndexTable leaves;
  IndexTables operations;  ///< By newest operand.
  TermMap<std::uint64_t> groundBits;
  const rewrite::RulesByOp& rules = rewrite::rulesByOp();
  unsigned rewriteDepth = 0;
  std::uint64_t roundedDecisions = 0;
};

void Store::addChunk(Chunk chunk) {
  if (chunks_.size() == std::numeric_limits<Term>::max() >> kChunkBits) {
    throw GaveUp(GaveUp::Reason::Limit, "the check needs more than 2^32 terms",
                 "try a smaller launch");
  }
  chunks_.push_back(chunk);
}

[[gnu::always_inline]] inline Term Store::append(Node wanted) {
  const Term place = size_ % kChunkSize;
  if (place == 0) [[unlikely]] {
    tables_->addPage();
    addChunk({tables_->page->nodes, kChunkSize - 1});
  }
  std::uint8_t flags = wanted.flags;
  if (wanted.op >= Op::InputAt) flags |= node(wanted.a).flags;
  if (wanted.op > Op::InputAt) flags |= node(wanted.b).flags | node(wanted.c).flags;
  if (wanted.type.isFloat()) {
    flags |= floatFlags(wanted);
  } else if (wanted.op == Op::Bitcast || (wanted.op >= Op::FIsNan && wanted.op <= Op::FToUSat)) {
    flags |= kHasPartial;
  }

  ++size_;
  // Field by field: a wide copy would stall on the narrow stores that have just made `wanted`.
  Tables::Page& page = *tables_->page;
  Node& added = page.nodes[place];
  added.op = wanted.op;
  added.type = wanted.type;
  added.flags = flags & ~kGround;
  added.aux = wanted.aux;
  added.a = wanted.a;
  added.b = wanted.b;
  added.c = wanted.c;
  page.firstUsers[place] = kNone;
  return (chunks_.size() - 1) << kChunkBits | place;
}

/// Users must come after these cells, so the page being filled goes on under higher indices.
Term Store::addCells(const Node& first) {
  Node& shared = tables_->sharedNodes.emplace_back(first);
  if (shared.type.isFloat()) shared.flags |= floatFlags(shared);
  const Term start = chunks_.size() << kChunkBits;
  addChunk({&shared, 0});
  addChunk({tables_->page->nodes, kChunkSize - 1});
  return start;
}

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
  cellChunks_.emplace_back();
  return static_cast<SymbolId>(symbols_.size() - 1);
}

Term Store::intern(const Node& wanted) {
  IndexTable* table = &tables_->leaves;
  if (wanted.op > Op::InputAt) {
    const Term newest = std::max({wanted.a, wanted.b, wanted.c});
    Term& first = tables_->firstUser(chunks_[newest >> kChunkBits], newest);
    if (first == kNone) return first = append(wanted);
    if (sameOperation(node(first), wanted)) return first;
    table = &tables_->operations.near(newest);
  }
  return table->findOrAdd(
      hashOf(wanted), [&](Term term) { return sameOperation(node(term), wanted); },
      [&] { return append(wanted); });
}

Term Store::constant(Type type, std::uint64_t bits) {
  if (type == kBool) return (bits & 1) != 0 ? kTrue : kFalse;
  return intern(leaf(Op::Const, type, bits & type.mask(), 0));
}

Term Store::findCell(SymbolId symbol, std::uint64_t index) {
  constexpr std::uint64_t kMaxIndexedCell = 1U << 28;
  /// Scattered cells must not use up the indices.
  constexpr std::size_t kMaxChunksOfCells = 1U << 13;
  if (index < kCellsWithNodes) {
    if (const Term known = tables_->cells[symbol].get(static_cast<Term>(index)); known != kNone)
      return known;
  }
  const Symbol& source = symbols_[symbol];
  const auto cell = [&](std::uint64_t at) {
    Node made = leaf(Op::Input, source.scalar.type, at, symbol);
    made.flags = flagOf(source.role);
    return made;
  };
  if (!source.isArray || index >= kMaxIndexedCell) return intern(cell(index));
  // The age of a choice tells which work-item made it, so it must not come early.
  if (index >= kCellsWithNodes && source.role != Symbol::Role::Choice &&
      tables_->sharedNodes.size() < kMaxChunksOfCells) {
    std::vector<Term>& starts = cellChunks_[symbol];
    const std::size_t chunk = index >> kChunkBits;
    if (chunk >= starts.size()) starts.resize(chunk + 1);
    starts[chunk] = addCells(cell(chunk << kChunkBits));
    return starts[chunk] + index % kChunkSize;
  }
  Term& known = tables_->cells[symbol][static_cast<Term>(index)];
  if (known == kNone) known = append(cell(index));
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

std::uint64_t Store::roundedDecisions() const { return tables_->roundedDecisions; }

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
  if (folding == Folding::ToConstant) {
    tables_->roundedDecisions += allConstant ? 0 : 1;
    return constant(wanted.type, bits);
  }
  const Term term = intern(wanted);
  chunks_[term >> kChunkBits].nodes[term % kChunkSize].flags |= kGround;
  tables_->groundBits[term] = bits;
  return term;
}

Term Store::make(Op op, Type type, Term a, Term b, Term c, std::uint8_t aux) {
  if (op == Op::Ne) return negate(eq(a, b));
  if (op == Op::Ule) return negate(compare(Op::Ult, b, a));
  if (op == Op::Sle) return negate(compare(Op::Slt, b, a));
  // One side of a Bitcast is always an integer.
  if (op == Op::Bitcast && type.isFloat() && this->type(a).isFloat() && this->type(a) != type)
    a = bitcast(a, Type::integer(type.bits()));

  Node wanted{op, type, 0, aux, a, b, c};
  const bool isConstantA = isConstant(a);
  const bool isConstantB = isConstant(b);
  if (std::pair{isConstantB, b} < std::pair{isConstantA, a} && operandsMaySwap(wanted))
    std::swap(wanted.a, wanted.b);
  if (isConstant(wanted.a) || has(wanted.a, kGround)) {
    if (const Term folded = fold(wanted); folded != kNone) return folded;
  }

  Term result = kNone;
  const auto& rules = tables_->rules[static_cast<unsigned>(op)][isConstantA || isConstantB];
  if (!rules.empty() && tables_->rewriteDepth < kMaxRewriteDepth) {
    ++tables_->rewriteDepth;
    for (const rewrite::Apply apply : rules) {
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
