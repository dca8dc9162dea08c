#pragma once

#include <string>
#include <vector>

#include "clprove/model.hpp"

namespace clprove::model {

struct Definition {
  std::string name;
  std::string finding;  ///< The kind that a faulty model must get; empty for the others.
  void (*body)(Model&) = nullptr;
  Where where;
};

/// The models that are linked into this program, by name. Throws an Error if two have one name, or
/// one expects a kind of finding that does not exist.
std::vector<Definition> catalog();

/// Throws an Error that lists the real names.
const Definition& findModel(const std::vector<Definition>& models, const std::string& name);

}  // namespace clprove::model
