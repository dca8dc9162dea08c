#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "term/function.hpp"
#include "term/layout.hpp"
#include "term/traverse.hpp"

namespace clprove::term {
namespace {

/// C's levels, loosest first.
enum Precedence {
  kChoice,
  kEither,
  kBoth,
  kOr,
  kXor,
  kAnd,
  kEquality,
  kOrder,
  kShift,
  kSum,
  kProduct,
  kPrefix,
};

struct Infix {
  std::string_view text;  ///< Empty if the operator is not written between its operands.
  int precedence = kPrefix;
};

Infix infixOf(Op op, bool isBool) {
  switch (op) {
    case Op::Add:
    case Op::FAdd: return {" + ", kSum};
    case Op::Sub:
    case Op::FSub: return {" - ", kSum};
    case Op::Mul:
    case Op::FMul: return {" * ", kProduct};
    case Op::UDiv:
    case Op::SDiv:
    case Op::FDiv: return {" / ", kProduct};
    case Op::URem:
    case Op::SRem: return {" % ", kProduct};
    case Op::And: return isBool ? Infix{" && ", kBoth} : Infix{" & ", kAnd};
    case Op::Or: return isBool ? Infix{" || ", kEither} : Infix{" | ", kOr};
    case Op::Xor: return {" ^ ", kXor};
    case Op::Shl: return {" << ", kShift};
    case Op::LShr:
    case Op::AShr: return {" >> ", kShift};
    case Op::Eq:
    case Op::FEq: return {" == ", kEquality};
    case Op::Ult:
    case Op::Slt:
    case Op::FLt: return {" < ", kOrder};
    case Op::FLe: return {" <= ", kOrder};
    default: return {};
  }
}

/// The comparison that says the opposite, if C has one.
Infix negatedInfixOf(Op op) {
  if (op == Op::Eq || op == Op::FEq) return {" != ", kEquality};
  return op == Op::Ult || op == Op::Slt ? Infix{" >= ", kOrder} : Infix{};
}

std::string_view callName(const Node& node) {
  switch (node.op) {
    case Op::Call: return name(static_cast<Function>(node.aux));
    case Op::UMin:
    case Op::SMin: return "min";
    case Op::UMax:
    case Op::SMax: return "max";
    case Op::FSqrt: return "sqrt";
    default: return info(node.op).name;
  }
}

/// Conversions that C makes without being asked.
bool isImplicit(Op op) {
  return op == Op::ZExt || op == Op::SExt || op == Op::FToF || op == Op::SToF || op == Op::UToF ||
         op == Op::Reordered;
}

/// Text, or a term still to be written where operators looser than `context` need brackets.
struct Piece {
  std::string text;
  Term term = kNone;
  int context = kChoice;
};

struct Spelling {
  int precedence = kPrefix;
  std::vector<Piece> pieces;
};

Spelling spellInfix(Infix infix, const Node& node) {
  return {infix.precedence,
          {{"", node.a, infix.precedence},
           {std::string(infix.text)},
           {"", node.b, infix.precedence + 1}}};
}

Spelling spellCall(const Node& node) {
  Spelling call{kPrefix, {{std::string(callName(node)) + "("}, {"", node.a}}};
  for (const Term operand : {node.b, node.c}) {
    if (operand != kNone) call.pieces.insert(call.pieces.end(), {{", "}, {"", operand}});
  }
  if (node.op == Op::Extract) {
    call.pieces.push_back(
        {", " + std::to_string(node.aux) + ", " + std::to_string(node.type.bits())});
  }
  call.pieces.push_back({")"});
  return call;
}

std::string leafText(const Store& store, Term term) {
  const Node& node = store.node(term);
  const std::uint64_t immediate = store.immediate(term);
  if (node.op == Op::Input) {
    const Symbol& symbol = store.symbol(node.c);
    if (!symbol.isArray && immediate == 0) return symbol.name;
    return symbol.name + "[" + std::to_string(static_cast<std::int64_t>(immediate)) + "]";
  }
  if (node.type == kBool) return term == kTrue ? "true" : "false";
  return formatValue({node.type, true}, immediate);
}

Spelling spell(const Store& store, Term term) {
  const Node& node = store.node(term);
  if (const Infix infix = infixOf(node.op, node.type == kBool); !infix.text.empty()) {
    return spellInfix(infix, node);
  }
  switch (node.op) {
    case Op::Const:
    case Op::Input: return {kPrefix, {{leafText(store, term)}}};
    case Op::InputAt: return {kPrefix, {{store.symbol(node.c).name + "["}, {"", node.a}, {"]"}}};
    case Op::Not: {
      const Node& inner = store.node(node.a);
      const Infix opposite = negatedInfixOf(inner.op);
      if (!opposite.text.empty()) return spellInfix(opposite, inner);
      return {kPrefix, {{node.type == kBool ? "!" : "~"}, {"", node.a, kPrefix}}};
    }
    case Op::FNeg: return {kPrefix, {{"-"}, {"", node.a, kPrefix}}};
    case Op::Ite:
      return {kChoice,
              {{"", node.a, kEither}, {" ? "}, {"", node.b, kEither}, {" : "}, {"", node.c}}};
    case Op::FMulAdd:
      return {kSum,
              {{"", node.a, kProduct},
               {" * "},
               {"", node.b, kPrefix},
               {" + "},
               {"", node.c, kProduct}}};
    default: return spellCall(node);
  }
}

}  // namespace

std::string toString(const Store& store, Term term, std::size_t maxLength) {
  std::string text;
  std::vector<Piece> pending{{"", term}};
  while (!pending.empty()) {
    if (text.size() >= maxLength) return text + "...";
    Piece piece = std::move(pending.back());
    pending.pop_back();
    text += piece.text;
    if (piece.term == kNone) continue;
    while (isImplicit(store.node(piece.term).op)) piece.term = store.node(piece.term).a;
    const Spelling spelling = spell(store, piece.term);
    if (spelling.precedence < piece.context) {
      text += '(';
      pending.push_back({")"});
    }
    pending.insert(pending.end(), spelling.pieces.rbegin(), spelling.pieces.rend());
  }
  return text;
}

}  // namespace clprove::term
