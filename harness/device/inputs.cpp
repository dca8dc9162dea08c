#include "device/inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "plan/field_bounds.hpp"
#include "term/evaluate.hpp"
#include "term/numeric/real_range.hpp"
#include "term/traverse.hpp"

namespace clprove::device {
namespace {

using term::Symbol;

/// Each flavour has its own, so that no result can equal the poison in all trials. The first is a
/// NaN in every float type.
constexpr std::array<std::uint8_t, 4> kPoison{0xFF, 0xA5, 0x5B, 0xA5};

std::uint64_t poison(Flavour flavour) {
  return kPoison[static_cast<std::size_t>(flavour)] * 0x0101010101010101ULL;
}

/// SplitMix64's step.
std::uint64_t mix(std::uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

/// A scalar is never 0, which would often switch off the whole kernel.
std::int64_t smallInteger(bool isArray, bool isSigned, std::uint64_t random) {
  if (!isArray) return static_cast<std::int64_t>(random % 4) + 1;
  return static_cast<std::int64_t>(random % 9) - (isSigned ? 4 : 0);
}

std::uint64_t drawInteger(Flavour flavour, const Symbol& symbol, std::uint64_t random) {
  const term::Type type = symbol.scalar.type;
  // With the sign bit flipped, signed values are ordered as unsigned ones.
  const std::uint64_t bias = symbol.scalar.isSigned ? std::uint64_t{1} << (type.bits() - 1) : 0;
  const std::uint64_t low = symbol.range ? symbol.range->low ^ bias : 0;
  const std::uint64_t high = symbol.range ? symbol.range->high ^ bias : type.mask();
  std::uint64_t value = random;
  if (flavour == Flavour::SmallIntegers) {
    value = bias + smallInteger(symbol.isArray, symbol.scalar.isSigned, random);
  } else if (flavour == Flavour::Edges) {
    const std::array edges{low, low + 1, high, high - 1, bias, bias + 1, bias - 1, high / 2 + 1};
    value = edges[random % edges.size()];
  }
  if (value < low || value > high) value = low + mix(random) % (high - low + 1);
  return value ^ bias;
}

/// Stays far enough from the largest numbers that sums of a few products do not overflow.
double edgeFloat(const Format& format, bool nonFinite, std::uint64_t random) {
  const double large = std::ldexp(1.0, format.maxExponent / 4);
  const std::array edges{
      0.0,      1.0,         1 + format.ulp(1),     1 - format.ulp(0.5), 0.5,
      large,    1 / large,   format.smallestNormal, format.ulp(0),       format.largest,
      HUGE_VAL, std::nan("")};
  const double size = edges[(random >> 1) % (edges.size() - (nonFinite ? 0 : 3))];
  return (random & 1) != 0 ? -size : size;
}

std::uint64_t drawFloat(Flavour flavour, const Symbol& symbol, term::Type type, bool nonFinite,
                        std::uint64_t random) {
  const Format format(type);
  const double fraction = static_cast<double>(mix(random) >> 11) * 0x1p-53;
  double value = std::ldexp(2 * fraction - 1, static_cast<int>(random % 5));
  if (flavour == Flavour::SmallIntegers)
    value = static_cast<double>(smallInteger(symbol.isArray, true, random));
  if (flavour == Flavour::Edges) value = edgeFloat(format, nonFinite, random);
  if (!symbol.range) return fromDouble(type, value);

  const double low = std::max(toDouble(type, symbol.range->low), -format.largest);
  const double high = std::min(toDouble(type, symbol.range->high), format.largest);
  if (!(low <= value && value <= high)) {
    value = flavour == Flavour::Edges ? (value < low ? low : high)
                                      : low * (1 - fraction) + high * fraction;
    if (flavour == Flavour::SmallIntegers) value = std::round(value);
  }
  return fromDouble(type, std::min(std::max(value, low), high));
}

}  // namespace

std::string_view name(Flavour flavour) {
  constexpr std::array<std::string_view, 4> kNames{"small integers", "random values", "edge values",
                                                   "the given input"};
  return kNames[static_cast<std::size_t>(flavour)];
}

Inputs::Inputs(const ProvedCase& proved, Flavour flavour)
    : proved_(proved),
      store_(*proved.plan.terms),
      flavour_(flavour),
      pinned_(proved.inputs.value_or(proved.evidence.fixed)),
      bufferOf_(store_.symbolCount()) {
  for (std::uint32_t buffer = 0; buffer < proved.plan.buffers.size(); ++buffer)
    if (proved.plan.buffers[buffer].fixed.empty())
      bufferOf_[proved.plan.buffers[buffer].contents] = buffer;
  for (std::size_t launch = 0; launch < proved.parameters.size(); ++launch) {
    const std::vector<plan::Argument>& arguments = proved.plan.launches[launch].arguments;
    for (std::size_t parameter = 0; parameter < arguments.size(); ++parameter) {
      const auto* value = std::get_if<plan::ValueArgument>(&arguments[parameter]);
      for (std::size_t i = 0; value != nullptr && i < value->fields.size(); ++i) {
        const term::Node& node = store_.node(value->fields[i]);
        if (node.op == term::Op::Input &&
            proved.parameters[launch].at(parameter).fields.at(i).isBool)
          boolArguments_.emplace(node.c, store_.immediate(value->fields[i]));
      }
    }
  }
}

bool Inputs::isBool(term::SymbolId symbol, std::uint64_t index) const {
  if (store_.symbol(symbol).scalar.type.bytes() != 1) return false;
  if (symbol >= bufferOf_.size() || !bufferOf_[symbol])
    return boolArguments_.contains({symbol, index});
  const term::Layout& element = proved_.plan.buffers[*bufferOf_[symbol]].element;
  return std::ranges::any_of(element.fields, [&](const term::Field& field) {
    return field.isBool && field.offset == index % element.size;
  });
}

term::Scalar Inputs::meaning(term::SymbolId symbol, std::uint64_t index) const {
  const term::Scalar cell = store_.symbol(symbol).scalar;
  if (cell.type.isFloat() || store_.symbol(symbol).range || symbol >= bufferOf_.size() ||
      !bufferOf_[symbol])
    return cell;
  const term::Layout& element = proved_.plan.buffers[*bufferOf_[symbol]].element;
  const std::uint64_t offset = index * cell.type.bytes() % element.size;
  for (const term::Field& field : element.fields)
    if (field.offset == offset && field.scalar.type.bits() == cell.type.bits()) return field.scalar;
  return cell;
}

std::uint64_t Inputs::get(term::SymbolId id, std::uint64_t index) const {
  const plan::Plan& plan = proved_.plan;
  if (id >= bufferOf_.size() || !bufferOf_[id] || plan.buffers[*bufferOf_[id]].fieldBounds.empty())
    return unbounded(id, index);
  return plan::boundedCell(plan, plan.buffers[*bufferOf_[id]],
                           std::bind_front(&Inputs::unbounded, this), index);
}

std::uint64_t Inputs::unbounded(term::SymbolId id, std::uint64_t index) const {
  const Symbol& symbol = store_.symbol(id);
  if (symbol.role == Symbol::Role::Uninitialized)
    return poison(flavour_) & symbol.scalar.type.mask();
  if (flavour_ == Flavour::Given || pinned_.cells.contains({id, index}) ||
      pinned_.rest.contains(id))
    return pinned_.get(store_, id, index);
  const std::uint64_t random =
      mix(mix(mix(mix(proved_.settings.seed) + static_cast<unsigned>(flavour_)) + id) + index);
  // A flag that is false often switches off much of the kernel, so that is only an edge.
  if (!symbol.range && isBool(id, index))
    return symbol.isArray ? random & 1 : flavour_ == Flavour::Edges ? 0 : 1;
  const term::Type type = meaning(id, index).type;
  return type.isFloat() ? drawFloat(flavour_, symbol, type, proved_.settings.exactFloats, random)
                        : drawInteger(flavour_, symbol, random);
}

Bytes Inputs::contents(std::uint32_t buffer) const {
  const plan::Buffer& declared = proved_.plan.buffers[buffer];
  Bytes bytes = declared.fixed;
  const std::uint64_t size = proved_.evidence.bufferBytes[buffer];
  if (bytes.empty()) {
    const term::Type cell = store_.symbol(declared.contents).scalar.type;
    bytes.resize(size + cell.bytes());
    for (std::uint64_t index = 0; index * cell.bytes() < size; ++index)
      store(bytes, index * cell.bytes(), cell, get(declared.contents, index));
  }
  bytes.resize(size);
  return bytes;
}

bool Inputs::hold(const std::vector<term::Term>& conditions) const {
  const term::CellReader reader = [this](term::SymbolId symbol, std::uint64_t index) {
    return get(symbol, index);
  };
  // Safety took them in the IEEE view, and claims in the real one.
  term::Evaluator ieee(store_, reader);
  term::ExactEvaluator real(store_, reader);
  return std::all_of(conditions.begin(), conditions.end(), [&](term::Term condition) {
    return ieee(condition) != 0 &&
           (proved_.settings.exactFloats || !store_.has(condition, term::kHasFloat) ||
            real.integer(condition).value_or(1) != 0);
  });
}

bool Inputs::meetAssumptions() {
  const std::vector<term::Term>& conditions = proved_.evidence.assumptions;
  if (hold(conditions)) return true;
  if (!proved_.nearest) return false;

  term::Assignment wish = pinned_;
  for (const term::Term term : term::reachable(store_, conditions)) {
    const term::Node& node = store_.node(term);
    if (node.op == term::Op::Input) {
      wish.cells[{node.c, store_.immediate(term)}] = get(node.c, store_.immediate(term));
    } else if (node.op == term::Op::InputAt && bufferOf_[node.c] && !wish.rest.contains(node.c)) {
      const std::uint64_t cells =
          proved_.evidence.bufferBytes[*bufferOf_[node.c]] / node.type.bytes();
      for (std::uint64_t index = 0; index < cells; ++index)
        wish.cells[{node.c, index}] = get(node.c, index);
      wish.rest[node.c] = get(node.c, cells);
    }
  }
  const auto found = proved_.nearest(wish);
  if (!found) return false;
  const term::Assignment& fixed = proved_.evidence.fixed;
  for (const auto& [cell, wished] : wish.cells)
    if (!fixed.cells.contains(cell) && !fixed.rest.contains(cell.first))
      pinned_.cells[cell] = found->get(store_, cell.first, cell.second);
  return hold(conditions);
}

}  // namespace clprove::device
