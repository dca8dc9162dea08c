#include "term/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

const Field* fieldAt(const Layout& layout, std::uint64_t offset) {
  const auto found = std::find_if(layout.fields.begin(), layout.fields.end(), [&](const Field& f) {
    return f.offset <= offset && offset < f.offset + f.scalar.type.bytes();
  });
  return found == layout.fields.end() ? nullptr : &*found;
}

}  // namespace

Layout Layout::of(Scalar scalar, std::string name) {
  return {std::move(name), scalar.type.bytes(), scalar.type.bytes(), {Field{"", 0, scalar}}};
}

Scalar Layout::cell() const {
  if (fields.empty()) return {kI8};
  std::uint32_t boundaries = size | kI64.bytes();
  bool agree = true;
  for (const Field& field : fields) {
    boundaries |= field.offset | field.scalar.type.bytes();
    agree = agree && field.scalar == fields.front().scalar;
  }
  const unsigned bytes = 1U << std::countr_zero(boundaries);
  if (agree && bytes == fields.front().scalar.type.bytes()) return fields.front().scalar;
  return {Type::integer(8 * bytes)};
}

bool Layout::isPadding(std::uint64_t byteOffset) const {
  return size != 0 && fieldAt(*this, byteOffset % size) == nullptr;
}

std::string Layout::describe(std::int64_t byteOffset) const {
  const std::int64_t stride = std::max<std::int64_t>(size, 1);
  const std::int64_t remainder = byteOffset % stride;
  const std::int64_t element = byteOffset / stride - (remainder < 0 ? 1 : 0);
  const Field* field = fieldAt(*this, remainder < 0 ? remainder + stride : remainder);
  return "[" + std::to_string(element) + "]" + (field != nullptr ? field->path : "");
}

std::string formatValue(Scalar scalar, std::uint64_t bits) {
  const Type type = scalar.type;
  bits &= type.mask();
  if (!type.isFloat()) {
    return scalar.isSigned ? std::to_string(signExtend(bits, type.bits())) : std::to_string(bits);
  }
  if (isNan(type, bits)) return "nan";
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const last = first + text.size();
  const double value = toDouble(type, bits);
  return {first, type == kF64 ? std::to_chars(first, last, value).ptr
                              : std::to_chars(first, last, static_cast<float>(value)).ptr};
}

}  // namespace clprove::term
