#include <fmt/core.h>

#include "arith/algebra.hpp"
#include "support/text.hpp"

namespace clprove::arith {

namespace {

/// Levels of atoms within atoms; deeper ones are left out.
constexpr unsigned kDeepestShown = 5;
constexpr unsigned kMostAtomsShown = 40;

class Printer {
 public:
  explicit Printer(const Algebra& algebra) : algebra_(algebra) {}

  std::string sum(const Polynomial& a) {
    std::string text;
    for (const bool isTaken : {false, true}) {
      const auto append = [&](Int coefficient, std::string product) {
        if (coefficient == 0 || (coefficient < 0) != isTaken) return;
        if (product.empty() || magnitude(coefficient) != 1)
          product = toString(magnitude(coefficient)) + (product.empty() ? "" : " * ") + product;
        text += (text.empty() ? (isTaken ? "-" : "") : (isTaken ? " - " : " + ")) + product;
      };
      for (const auto& [monomial, coefficient] : a.summands()) {
        std::vector<std::string> factors;
        for (const Atom atom : monomial.factors())
          factors.push_back(ofAtom(atom, magnitude(coefficient) != 1 || monomial.degree() > 1));
        std::ranges::sort(factors);
        append(coefficient, join(factors, " * "));
      }
      append(a.constant(), "");
    }
    return text.empty() ? "0" : text;
  }

  std::string condition(Formula formula) {
    const FormulaNode& node = algebra_.formula(formula);
    if (node.kind == FormulaNode::Kind::AtLeastZero) {
      Polynomial left;
      for (const auto& [monomial, coefficient] : node.polynomial.summands()) {
        if (coefficient < 0) left.add(Polynomial::of(monomial, -coefficient));
      }
      const Int constant = node.polynomial.constant();
      const bool isStrict = constant < 0 && !left.isConstant();
      if (constant < 0) left = left - constant - (isStrict ? 1 : 0);
      return fmt::format("{} {} {}", sum(left),
                         isStrict ? "<" : "<=", sum(node.polynomial + left + (isStrict ? 1 : 0)));
    }
    if (node.parts.empty()) return formula == kAlways ? "true" : "false";
    if (shown_ > kMostAtomsShown) return kLeftOut;
    std::vector<std::string> parts;
    for (const Formula part : node.parts)
      parts.push_back(algebra_.formula(part).parts.empty() ? condition(part)
                                                           : "(" + condition(part) + ")");
    return join(parts, node.kind == FormulaNode::Kind::All ? " && " : " || ");
  }

 private:
  std::string operand(const Polynomial& a) {
    const bool isPlain = a.isConstant() || (a.asAtom() != 0 &&
                                            algebra_.atom(a.asAtom()).kind == AtomNode::Kind::Call);
    return isPlain ? sum(a) : "(" + sum(a) + ")";
  }

  std::string ofAtom(Atom atom, bool isFactor) {
    if (depth_ == kDeepestShown || (++shown_ > kMostAtomsShown)) return kLeftOut;
    ++depth_;
    const AtomNode& node = algebra_.atom(atom);
    std::vector<std::string> operands;
    const bool isDivision =
        node.kind == AtomNode::Kind::Quotient || node.kind == AtomNode::Kind::Remainder;
    for (const Polynomial& one : node.operands)
      operands.push_back(isDivision || node.kind >= AtomNode::Kind::BitAnd ? operand(one)
                                                                           : sum(one));
    std::string text;
    switch (node.kind) {
      case AtomNode::Kind::Call: text = algebra_.function(node.tag).name; break;
      case AtomNode::Kind::Quotient: text = join(operands, " / "); break;
      case AtomNode::Kind::Remainder: text = join(operands, " % "); break;
      case AtomNode::Kind::Minimum: text = "min(" + join(operands, ", ") + ")"; break;
      case AtomNode::Kind::BitAnd: text = "(" + join(operands, " & ") + ")"; break;
      case AtomNode::Kind::BitXor:
        text = "((" + join(operands, " ^ ") + ") & " + toString(node.range.high) + ")";
        break;
      default: text = "(" + condition(node.tag) + " ? " + join(operands, " : ") + ")";
    }
    if (node.kind == AtomNode::Kind::Call && text.ends_with('['))
      text += join(operands, ", ") + "]";
    --depth_;
    return isDivision && isFactor ? "(" + text + ")" : text;
  }

  const Algebra& algebra_;
  unsigned depth_ = 0;
  unsigned shown_ = 0;
};

}  // namespace

std::string toString(const Algebra& algebra, const Polynomial& a) {
  return Printer(algebra).sum(a);
}

std::string toString(const Algebra& algebra, Formula formula) {
  return Printer(algebra).condition(formula);
}

}  // namespace clprove::arith
