#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "report/formats.hpp"

namespace clprove::report {

using Json = nlohmann::ordered_json;

/// With each stray byte of its strings replaced. A negative indent gives one line.
std::string dump(const Json& json, int indent);

/// An array of `convert(item)` for each item. `Array` only delays the need for a complete Json.
template <class Items, class Convert, class Array = Json>
Array arrayOf(const Items& items, Convert convert) {
  Array array = Array::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace clprove::report
