#include "summary/facts/translator.hpp"

#include <bit>
#include <memory>

#include "term/function.hpp"

namespace clprove::summary {

using arith::Range;

namespace {

/// A longer sum is no index, but a hash or the like.
constexpr std::size_t kLongestSum = 40;
/// Intervals bound a conversion that constants clamp, at less cost.
constexpr Int kNarrowConversion = 256;
constexpr const char* kPowerOfTwo = "2^[";

Int modulusOf(Type type) { return Int{1} << type.bits(); }

}  // namespace

Range rangeOfType(Type type, bool isSigned) {
  const Int low = isSigned && type != term::kBool ? -modulusOf(type) / 2 : 0;
  return {low, low + modulusOf(type) - 1};
}

Translator::Translator(Setting& setting, const Trace& trace, Vocabulary& vocabulary,
                       bool findsSteps)
    : setting_(setting), terms_(setting.terms), trace_(trace), words_(vocabulary) {
  findCoordinates();
  if (!findsSteps || !words_.functions.empty()) return;
  std::vector<Term> open = setting.premises;
  open.insert(open.end(), trace.assumed.begin(), trace.assumed.end());
  Vocabulary scratch;
  arith::Algebra& algebra = scratch.algebra;
  const auto plain = std::make_unique<Translator>(setting, trace, scratch, false);
  for (const Term premise : open) {
    if (!setting.symbols.dependenceOf(premise).isFixed()) continue;
    for (const Formula part : algebra.conjunctsOf(plain->truth(premise))) {
      const arith::AtomNode& node = algebra.atom((-algebra.formula(part).polynomial).asAtom());
      if (node.kind != arith::AtomNode::Kind::Remainder || !node.operands[1].isConstant()) continue;
      const Meaning* scalar = plain->meaningOf(node.operands[0].asAtom());
      if (scalar == nullptr || !scalar->isInput ||
          !algebra.atom(node.operands[0].asAtom()).operands.empty())
        continue;
      Int& step = words_.steps.try_emplace(scalar->term, 1).first->second;
      step = step / arith::gcd(step, node.operands[1].constant()) * node.operands[1].constant();
    }
  }
}

const Translator::Meaning* Translator::meaningOf(Atom atom) const {
  const arith::AtomNode& node = algebra_.atom(atom);
  const auto found = node.kind == arith::AtomNode::Kind::Call && atom != 0
                         ? words_.meanings.find(node.tag)
                         : words_.meanings.end();
  return found == words_.meanings.end() ? nullptr : &found->second;
}

const Origin* Translator::originOf(Atom atom) const {
  const Meaning* meaning = meaningOf(atom);
  return meaning == nullptr ? nullptr : setting_.symbols.originOf(meaning->term);
}

arith::Substitution& Translator::atExitOf(LoopId loop) {
  const Polynomial count = modular(trace_.loops[loop].count);
  const Atom iteration = atomOf(trace_.loops[loop].iteration);
  const auto [entry, isNew] = exits_.try_emplace(loop, algebra_);
  if (isNew) entry->second.set(iteration, count);
  return entry->second;
}

/// Drops what is a multiple of 2^bits, earlier wrap-arounds too.
Polynomial Translator::reduce(const Polynomial& a, Type type) {
  const Int modulus = modulusOf(type);
  const auto nearZero = [&](Int x) {
    return arith::floorMod(x + modulus / 2, modulus) - modulus / 2;
  };
  Polynomial result = a.constant();
  for (const auto& [monomial, coefficient] : a.summands()) {
    const Int scale = nearZero(coefficient);
    const auto factors = monomial.factors();
    const auto wrap = std::ranges::find_if(factors, [&](Atom atom) {
      const arith::AtomNode& node = algebra_.atom(atom);
      return node.isWrap() && arith::times(scale, node.operands[1].constant()) % modulus == 0;
    });
    if (wrap == factors.end()) {
      result.add(Polynomial::of(monomial, scale));
    } else {
      result.add(reduce(
          algebra_.atom(*wrap).operands[0] * Polynomial::of(monomial.without(*wrap), scale), type));
    }
  }
  return result + (nearZero(result.constant()) - result.constant());
}

Polynomial Translator::call(Meaning meaning, std::string name, Range range,
                            std::vector<Polynomial> operands) {
  const auto [entry, isNew] = words_.functions.try_emplace(meaning.term);
  if (isNew)
    words_.meanings[entry->second = algebra_.addFunction(
                        {std::move(name), range,
                         operands.empty() &&
                             setting_.symbols.dependenceOf(meaning.term).isFixed()})] = meaning;
  return algebra_.call(entry->second, std::move(operands));
}

std::vector<Polynomial> Translator::operandsFor(Term term) {
  const Dependence dependence = setting_.symbols.dependenceOf(term);
  std::vector<Polynomial> operands;
  for (unsigned id = 0; id < 6; ++id) {
    if ((dependence.ids >> id & 1) != 0)
      operands.push_back(
          modular((id < 3 ? setting_.space.localId : setting_.space.groupId)[id % 3]));
  }
  for (const LoopId loop : trace_.nestOf(dependence.loop)) {
    if ((dependence.iterations >> trace_.loops[loop].depth & 1) != 0)
      operands.push_back(modular(trace_.loops[loop].iteration));
  }
  return operands;
}

Polynomial Translator::unknown(Term term, About about, Range range) {
  const auto [entry, isNew] = unknowns_.try_emplace({term, about});
  if (isNew)
    entry->second =
        algebra_.addFunction({about == About::Position ? "twice a float" : "a rounding", range});
  return algebra_.call(entry->second, operandsFor(term));
}

Polynomial Translator::opaque(Term term) {
  const term::Interval known = setting_.session.intervals.of(term);
  const Origin* origin = setting_.symbols.originOf(term);
  const Range asSigned{known.signedLow, known.signedHigh};
  const Range asUnsigned{known.unsignedLow, known.unsignedHigh};
  const Int narrower = (asUnsigned.high - asUnsigned.low) - (asSigned.high - asSigned.low);
  const bool isSigned =
      terms_.type(term) != term::kBool &&
      (narrower > 0 || (narrower == 0 && (origin == nullptr || origin->isSigned)));
  const Range range = isSigned ? asSigned : asUnsigned;
  const Int step = Int{1} << std::min<unsigned>(known.trailingZeros, 32);
  return call({term, false, isSigned}, origin != nullptr ? origin->name : "value",
              {-arith::floorDiv(-range.low, step), arith::floorDiv(range.high, step)},
              operandsFor(term)) *
         step;
}

Polynomial Translator::ofInput(Term term) {
  const term::Node node = terms_.node(term);
  const term::Symbol& symbol = terms_.symbol(node.c);
  if (symbol.role != term::Symbol::Role::Input) return opaque(term);
  const bool isSigned = symbol.scalar.isSigned;
  const auto read = [&](std::uint64_t bits) {
    return isSigned ? Int{term::signExtend(bits, node.type.bits())} : Int{bits};
  };
  const Range range = symbol.range ? Range{read(symbol.range->low), read(symbol.range->high)}
                                   : rangeOfType(node.type, isSigned);
  if (!symbol.isArray && node.op == Op::Input) {
    const Int step = words_.steps.contains(term) ? words_.steps[term] : 1;
    const Range parts{-arith::floorDiv(-range.low, step), arith::floorDiv(range.high, step)};
    if (step == 1 || parts.low > parts.high)
      return call({term, true, isSigned}, symbol.name, range, {});
    return call({term, true, isSigned, step},
                "(" + symbol.name + " / " + arith::toString(step) + ")", parts, {}) *
           step;
  }
  const Polynomial index = node.op == Op::Input
                               ? Polynomial(static_cast<std::int64_t>(terms_.immediate(term)))
                               : number(node.a, true);
  return call({terms_.input(node.c, symbol.isArray ? 0 : 1), true, isSigned}, symbol.name + "[",
              range, {index});
}

Polynomial Translator::ofSymbol(Term term, const Origin& origin) {
  using enum Origin::Kind;
  switch (origin.kind) {
    case Id:
    case Size: {
      const term::Interval range = setting_.session.intervals.of(term);
      return call({term}, origin.name, {range.unsignedLow, range.unsignedHigh}, {});
    }
    case Iteration: return call({term}, origin.name, {0, arith::kInfinity}, {});
    case Count: return call({term}, origin.name, {0, arith::kInfinity}, operandsFor(term));
    case Exit: {
      const Polynomial within = modular(origin.sources[0]);
      return atExitOf(origin.loop)(within);
    }
    case Carried: {
      const Loop& loop = trace_.loops[origin.loop];
      const summary::Carried& one = loop.carried[origin.index];
      if (one.next == one.head) return modular(one.entry);
      carried_.emplace_back(origin.loop, origin.index);
      return one.step == kNone ? opaque(term)
                               : modular(one.entry) + modular(one.step) * modular(loop.iteration);
    }
    default: return opaque(term);
  }
}

/// What the language leaves open is the unlikely arm.
Polynomial Translator::ofChoice(const term::Node& node,
                                const std::function<Polynomial(Term)>& read) {
  const auto isOpen = [&](Term arm) {
    return terms_.node(arm).op == Op::Call &&
           term::Function{terms_.node(arm).aux} == term::Function::Unspecified;
  };
  const Formula condition = truth(node.a);
  if (isOpen(node.b))
    return algebra_.choice(algebra_.negate(condition), read(node.c), read(node.b), true);
  const Polynomial ifTrue = read(node.b);
  const Polynomial ifFalse = read(node.c);
  // `t % 2 == 0 ? 0 : 4` is 4 * (t % 2), in which an address still tells its work-item.
  const arith::FormulaNode& test = algebra_.formula(condition);
  if (ifTrue.isConstant() && ifFalse.isConstant() &&
      test.kind == arith::FormulaNode::Kind::AtLeastZero) {
    const Range range = algebra_.rangeOf(test.polynomial);
    if (range.low == -1 && range.high == 0)
      return ifTrue + test.polynomial * (ifTrue.constant() - ifFalse.constant());
  }
  return algebra_.choice(condition, ifTrue, ifFalse, isOpen(node.c));
}

/// It rounds toward zero.
Polynomial Translator::ofSignedDivision(const term::Node& node) {
  const Polynomial a = number(node.a, true);
  const Polynomial b = number(node.b, true);
  const auto ofSizes = [&](const Polynomial& x, const Polynomial& y) {
    return node.op == Op::SDiv ? algebra_.quotient(x, y) : algebra_.remainder(x, y);
  };
  const auto byPositive = [&](const Polynomial& y) {
    const Formula isNatural = algebra_.atLeastZero(a);
    return isNatural == kAlways ? ofSizes(a, y)
                                : algebra_.choice(isNatural, ofSizes(a, y), -ofSizes(-a, y), true);
  };
  const Formula isUsual = algebra_.atLeastZero(b);
  return isUsual == kAlways
             ? byPositive(b)
             : algebra_.choice(isUsual, byPositive(b),
                               byPositive(-b) * (node.op == Op::SDiv ? -1 : 1), true);
}

std::optional<Polynomial> Translator::powerOfTwo(Term exponent) {
  const Polynomial count = number(exponent, false);
  const Range range = algebra_.rangeOf(count);
  if (range.low < 0 || range.high >= terms_.type(exponent).bits()) return std::nullopt;
  const auto [entry, isNew] = words_.powers.try_emplace({range.low, range.high});
  if (isNew)
    entry->second =
        algebra_.addFunction({kPowerOfTwo, {Int{1} << range.low, Int{1} << range.high}, true});
  return algebra_.call(entry->second, {count});
}

/// Where one operand is a run of low bits or of high bits. Modular, like its operands.
std::optional<Polynomial> Translator::masked(Term a, Term b) {
  const auto isPower = [&](const Polynomial& x) {
    const arith::AtomNode& node = algebra_.atom(x.asAtom());
    if (x.isConstant()) return x.constant() > 0 && (x.constant() & (x.constant() - 1)) == 0;
    return x.asAtom() != 0 && node.kind == arith::AtomNode::Kind::Call &&
           algebra_.function(node.tag).name == kPowerOfTwo;
  };
  for (const auto& [value, mask] : {std::pair(a, b), std::pair(b, a)}) {
    const Polynomial bits = modular(mask);
    if (isPower(bits + 1)) return algebra_.remainder(modular(value), bits + 1);
    if (isPower(-bits)) return algebra_.quotient(modular(value), -bits) * -bits;
  }
  return std::nullopt;
}

Polynomial Translator::bitAnd(Term a, Term b) {
  const std::optional<Polynomial> digits = masked(a, b);
  return digits ? *digits : algebra_.bitAnd(number(a, false), number(b, false));
}

/// A key that is no literal stays an atom even where it has one value, so that it can be undone.
Polynomial Translator::bitXor(Term a, Term b) {
  const bool hasKey = modular(a).isConstant() || modular(b).isConstant();
  if (terms_.isConstant(a) || terms_.isConstant(b) || (!hasKey && masked(a, b)))
    return modular(a) + modular(b) - bitAnd(a, b) * 2;
  const Polynomial x = number(a, false);
  const Polynomial y = number(b, false);
  const Int most = std::max(algebra_.rangeOf(x).high, algebra_.rangeOf(y).high);
  const unsigned bits = terms_.type(a).bits();
  return algebra_.bitXor(
      x, y, most >= Int{1} << bits ? bits : std::bit_width(static_cast<std::uint64_t>(most)));
}

Polynomial Translator::compute(Term term) {
  const term::Node node = terms_.node(term);
  const auto isSigned = node.op == Op::SExt || node.op == Op::SMin || node.op == Op::SMax ||
                        node.op == Op::AShr || node.op == Op::SMulHigh;
  const auto a = [&] { return number(node.a, isSigned); };
  const auto b = [&] { return number(node.b, isSigned); };
  if (const Origin* origin = setting_.symbols.originOf(term)) return ofSymbol(term, *origin);
  if (node.op == Op::Const) return Int{terms_.immediate(term)};
  if (node.op == Op::Input || node.op == Op::InputAt) return ofInput(term);
  if (depth_ > kDeepestTerm) return opaque(term);
  switch (node.op) {
    case Op::Add: return modular(node.a) + modular(node.b);
    case Op::Sub: return modular(node.a) - modular(node.b);
    case Op::Mul: return modular(node.a) * modular(node.b);
    case Op::Not: return -modular(node.a) - 1;
    case Op::UDiv: return algebra_.quotient(a(), b());
    case Op::URem: return algebra_.remainder(a(), b());
    case Op::SDiv:
    case Op::SRem: return ofSignedDivision(node);
    case Op::And: return bitAnd(node.a, node.b);
    case Op::Or: return modular(node.a) + modular(node.b) - bitAnd(node.a, node.b);
    case Op::Xor: return bitXor(node.a, node.b);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: {
      const std::optional<Polynomial> power = powerOfTwo(node.b);
      return !power               ? opaque(term)
             : node.op == Op::Shl ? modular(node.a) * *power
                                  : algebra_.quotient(a(), *power);
    }
    case Op::UMin:
    case Op::SMin: return algebra_.minimum(a(), b());
    case Op::UMax:
    case Op::SMax: return algebra_.maximum(a(), b());
    case Op::UMulHigh:
    case Op::SMulHigh: return algebra_.quotient(a() * b(), modulusOf(node.type));
    case Op::Ite: return ofChoice(node, [this](Term arm) { return modular(arm); });
    case Op::FToS:
    case Op::FToU:
    case Op::FToSSat:
    case Op::FToUSat: {
      const Range known = algebra_.rangeOf(opaque(term));
      return known.high - known.low < kNarrowConversion ? opaque(term) : floats_.ofConversion(term);
    }
    case Op::ZExt: return a();
    case Op::SExt: return terms_.type(node.a) == term::kBool ? -a() : a();
    case Op::Extract:
      return node.aux == 0 ? modular(node.a) : algebra_.quotient(a(), Int{1} << node.aux);
    case Op::Concat: return modular(node.a) * modulusOf(terms_.type(node.b)) + b();
    default: return opaque(term);
  }
}

Polynomial Translator::modular(Term term) {
  if (const auto known = modular_.find(term); known != modular_.end()) return known->second;
  const Deeper deeper(depth_);
  setting_.session.budget.burn(4);
  const Type type = terms_.type(term);
  const Origin* origin = setting_.symbols.originOf(term);
  Polynomial result;
  try {
    result = type == term::kBool && origin == nullptr ? algebra_.choice(truth(term), 1, 0)
                                                      : compute(term);
    if (type != term::kBool) result = algebra_.withRemainders(reduce(result, type));
    if (result.summands().size() > kLongestSum) throw arith::TooLarge{};
  } catch (const arith::TooLarge&) {
    result = opaque(term);
  }
  return modular_[term] = result;
}

Polynomial Translator::number(Term term, bool isSigned) {
  if (const auto known = numbers_.find({term, isSigned}); known != numbers_.end())
    return known->second;
  const term::Node node = terms_.node(term);
  const Deeper deeper(depth_);
  const Range range = rangeOfType(node.type, isSigned);
  const bool isChoice = node.op == Op::Ite && node.type != term::kBool && depth_ <= kDeepestTerm;
  // The reduced form of an operation that cannot wrap may have lost what shows that.
  const bool isExact =
      depth_ <= kDeepestTerm &&
      (node.op == Op::ZExt ||
       (isSigned ? node.op == Op::SExt || node.op == Op::SMin || node.op == Op::SMax ||
                       node.op == Op::AShr
                 : node.op == Op::UMin || node.op == Op::UMax || node.op == Op::UDiv ||
                       node.op == Op::URem || node.op == Op::LShr));
  Polynomial result;
  try {
    result = isChoice ? ofChoice(node, [&](Term arm) { return number(arm, isSigned); })
                      : algebra_.wrap(isExact ? compute(term) : modular(term), range);
  } catch (const arith::TooLarge&) {
    result = algebra_.wrap(opaque(term), range);
  }
  return numbers_[{term, isSigned}] = result;
}

}  // namespace clprove::summary
