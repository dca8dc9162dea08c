#include "plan/json/terms.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "plan/json/typing.hpp"
#include "plan/names.hpp"
#include "term/evaluate.hpp"
#include "term/function.hpp"
#include "term/term_map.hpp"

namespace clprove::plan {
namespace {

using term::Op;
using term::Symbol;
using term::Term;

constexpr Names<Symbol::Role::Snapshot> kSymbolRoleNames{"input", "choice", "uninitialized",
                                                         "snapshot"};

/// A row is [operator, type, detail, operands...]; an Input has its index for an operand.
constexpr std::size_t kFirstOperand = 3;

template <unsigned Count, class NameOf>
std::array<std::string_view, Count> namesOf(NameOf nameOf) {
  std::array<std::string_view, Count> names;
  for (unsigned i = 0; i < Count; ++i) names[i] = nameOf(i);
  return names;
}

void describeOp(const Archive& archive, Op& op) {
  static const auto kNames =
      namesOf<term::kOpCount>([](unsigned i) { return term::info(static_cast<Op>(i)).name; });
  archive.enumerator(op, kNames);
}

void describeFunction(const Archive& archive, std::uint8_t& function) {
  static const auto kNames = namesOf<term::kFunctionCount>(
      [](unsigned i) { return term::name(static_cast<term::Function>(i)); });
  archive.enumerator(function, kNames);
}

std::vector<Term> operandsOf(const term::Node& node) {
  const auto all = term::operands(node);
  return {all.begin(), std::find(all.begin(), all.end(), term::kNone)};
}

bool isOrdered(term::Scalar scalar, std::uint64_t low, std::uint64_t high) {
  const term::Type type = scalar.type;
  if (low > type.mask() || high > type.mask()) return false;
  if (type.isFloat()) return term::evaluateOp(Op::FLe, term::kBool, type, 0, low, high, 0) != 0;
  if (!scalar.isSigned) return low <= high;
  return term::signExtend(low, type.bits()) <= term::signExtend(high, type.bits());
}

}  // namespace

void describe(const Archive& archive, term::Type& type) {
  std::string text = (type.isFloat() ? "f" : "i") + std::to_string(type.bits());
  if (type == term::kBF16) text = "bf16";
  describe(archive, text);
  if (!archive.reading()) return;
  unsigned bits = 0;
  const char* end = text.data() + text.size();
  const bool numbered = text.size() > 1 && std::from_chars(text.data() + 1, end, bits).ptr == end;
  if (numbered && text[0] == 'i' && bits >= 1 && bits <= 64)
    type = term::Type::integer(bits);
  else if (numbered && text[0] == 'f' && (bits == 16 || bits == 32 || bits == 64))
    type = term::Type::floating(bits);
  else if (text == "bf16")
    type = term::kBF16;
  else
    archive.fail("expected a type such as i32 or f64");
}

void describe(const Archive& archive, term::Scalar& scalar) {
  auto& [type, isSigned] = scalar;
  archive.field("type", type).field("signed", isSigned);
}

static void describe(const Archive& archive, term::Field& field) {
  auto& [path, offset, scalar, isBool] = field;
  archive.field("path", path).field("offset", offset).field("scalar", scalar);
  if (archive.has("bool", isBool)) archive.field("bool", isBool);
}

void describe(const Archive& archive, term::Layout& layout) {
  auto& [name, size, alignment, fields] = layout;
  archive.field("name", name).field("size", size).field("alignment", alignment);
  archive.field("fields", fields);
  archive.require(size > 0 && std::has_single_bit(alignment), "impossible size or alignment");
  for (const term::Field& field : fields)
    archive.require(std::uint64_t{field.offset} + field.scalar.type.bytes() <= size,
                    "a field lies outside the element");
}

static void describe(const Archive& archive, Symbol::Range& range) {
  auto& [low, high] = range;
  archive.field("low", low).field("high", high);
}

static void describe(const Archive& archive, Symbol& symbol) {
  auto& [name, scalar, role, isArray, range] = symbol;
  archive.field("name", name).field("scalar", scalar).field("array", isArray).field("range", range);
  archive.member("role").enumerator(role, kSymbolRoleNames);
  archive.require(!range || isOrdered(scalar, range->low, range->high), "impossible range");
}

void describe(const Archive& archive, term::Assignment& assignment) {
  auto& [cells, rest] = assignment;
  archive.field("cells", cells).field("rest", rest);
}

void requireFits(const Archive& archive, const term::Assignment& assignment,
                 const term::Store& store) {
  const auto check = [&](term::SymbolId id, std::uint64_t bits) {
    archive.require(id < store.symbolCount(), "a value for a symbol that does not exist");
    const Symbol& symbol = store.symbol(id);
    archive.require(bits <= symbol.scalar.type.mask(), "a value too wide for its symbol");
    archive.require(!symbol.range || (isOrdered(symbol.scalar, symbol.range->low, bits) &&
                                      isOrdered(symbol.scalar, bits, symbol.range->high)),
                    "a value outside the range of its symbol");
  };
  if (!archive.reading()) return;
  for (const auto& [cell, bits] : assignment.cells) check(cell.first, bits);
  for (const auto& [id, bits] : assignment.rest) check(id, bits);
}

void TermTable::describe(const Archive& archive, term::Store& store,
                         const std::function<void(TermTable&)>& users) {
  TermTable table(store);
  // A writer learns from the users what to save; a reader needs the table before them.
  if (!archive.reading()) users(table);
  table.describeSymbols(archive.member("symbols"));
  archive.member("nodes").list(
      table.rows_, [&](const Archive& row, Term& term) { table.describeNode(row, term); });
  if (archive.reading()) users(table);
}

void TermTable::optionalTerm(const Archive& archive, Term& term) {
  if (archive.present(term != term::kNone))
    this->term(archive, term);
  else if (archive.reading())
    term = term::kNone;
}

void TermTable::term(const Archive& archive, Term& term) {
  if (!archive.reading() && term == term::kNone) return;
  std::uint32_t row = archive.reading() ? 0 : enter(term);
  plan::describe(archive, row);
  if (!archive.reading()) return;
  // The row that is being read is still kNone, so no term can rest on itself.
  archive.require(row < rows_.size() && rows_[row] != term::kNone, "no such term");
  term = rows_[row];
}

void TermTable::terms(const Archive& archive, std::vector<Term>& terms) {
  archive.list(terms, [&](const Archive& element, Term& term) { this->term(element, term); });
}

void TermTable::symbol(const Archive& archive, term::SymbolId& symbol) {
  plan::describe(archive, symbol);
  archive.require(symbol < store_.symbolCount(), "no such symbol");
  symbolsUsed_ = std::max(symbolsUsed_, std::size_t{symbol} + 1);
}

std::uint32_t TermTable::enter(Term root) {
  for (std::vector<Term> stack{root}; !stack.empty();) {
    const Term term = stack.back();
    const term::Node& node = store_.node(term);
    const std::size_t height = stack.size();
    for (const Term operand : operandsOf(node))
      if (!rowOf_.contains(operand)) stack.push_back(operand);
    // The oldest operand is saved first, so reading keeps the order that the store gave them.
    std::sort(stack.begin() + static_cast<std::ptrdiff_t>(height), stack.end(), std::greater());
    if (stack.size() > height) continue;
    stack.pop_back();
    if (rowOf_.emplace(term, rows_.size()).second) rows_.push_back(term);
    if (node.op == Op::Input || node.op == Op::InputAt)
      symbolsUsed_ = std::max(symbolsUsed_, std::size_t{node.c} + 1);
  }
  return rowOf_.at(root);
}

void TermTable::describeSymbols(const Archive& archive) {
  // A proof adds many symbols of its own after those that an assignment can name.
  std::size_t count = store_.symbolCount();
  while (count > symbolsUsed_ && store_.symbol(count - 1).role != Symbol::Role::Input) --count;
  std::vector<Symbol> symbols;
  for (term::SymbolId id = 0; id < count; ++id) symbols.push_back(store_.symbol(id));
  plan::describe(archive, symbols);
  if (!archive.reading()) return;
  for (Symbol& symbol : symbols) store_.addSymbol(std::move(symbol));
}

void TermTable::describeNode(const Archive& archive, Term& term) {
  const bool reading = archive.reading();
  term::Node node = reading ? term::Node{} : store_.node(term);
  std::uint64_t immediate = reading ? 0 : store_.immediate(term);
  std::vector<Term> operands = operandsOf(node);
  const std::size_t size =
      archive.length(kFirstOperand + (node.op == Op::Input ? 1 : operands.size()));
  describeOp(archive.element(0), node.op);
  plan::describe(archive.element(1), node.type);
  const Archive detail = archive.element(2);

  if (node.op == Op::Const) {
    detail.number(immediate, node.type.mask());
    if (reading) term = store_.constant(node.type, immediate);
    return;
  }
  if (node.op == Op::Input || node.op == Op::InputAt) {
    symbol(detail, node.c);
    archive.require(store_.symbol(node.c).scalar.type == node.type, "not the symbol's type");
    if (node.op == Op::Input) {
      plan::describe(archive.element(kFirstOperand), immediate);
      if (reading) term = store_.input(node.c, immediate);
    } else {
      this->term(archive.element(kFirstOperand), node.a);
      archive.require(store_.type(node.a) == term::kI64, "an index must have 64 bits");
      if (reading) term = store_.inputAt(node.c, node.a);
    }
    return;
  }

  if (node.op == Op::Call)
    describeFunction(detail, node.aux);
  else
    plan::describe(detail, node.aux);
  operands.resize(size - kFirstOperand);
  std::vector<term::Type> types;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    this->term(archive.element(kFirstOperand + i), operands[i]);
    types.push_back(store_.type(operands[i]));
  }
  if (!reading) return;
  archive.require(isWellTyped(node.op, node.type, node.aux, types),
                  "the operands do not suit the operator");
  operands.resize(3, term::kNone);
  term = store_.make(node.op, node.type, operands[0], operands[1], operands[2], node.aux);
}

}  // namespace clprove::plan
