#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "term/type.hpp"

namespace clprove::term {

struct Field {
  std::string path;  ///< What follows the element's name: "", ".x", ".pos[2].y".
  std::uint32_t offset = 0;
  Scalar scalar;
  bool isBool = false;  ///< A byte in which a device expects 0 or 1.
};

/// One element of a buffer or array. Bytes that no field covers are padding; the fields of a
/// union overlap.
struct Layout {
  std::string name;  ///< As the source spells the type.
  std::uint32_t size = 1;
  std::uint32_t alignment = 1;
  std::vector<Field> fields;

  static Layout of(Scalar scalar, std::string name);

  /// The unit in which memory of this layout is an array of scalars: the fields' type if they
  /// agree, or else the widest unsigned integer that divides every field.
  [[nodiscard]] Scalar cell() const;
  [[nodiscard]] bool isPadding(std::uint64_t byteOffset) const;
  /// Names the byte in an array of these elements: "[3]", "[3].x". The offset may be negative.
  [[nodiscard]] std::string describe(std::int64_t byteOffset) const;
};

/// A value as people write it: -3, 4294967295, 0.1, nan.
std::string formatValue(Scalar scalar, std::uint64_t bits);

}  // namespace clprove::term
