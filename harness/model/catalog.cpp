#include "model/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/recording.hpp"
#include "plan/finding.hpp"
#include "support/text.hpp"

namespace clprove::model {
namespace {

std::vector<Definition>& registered() {
  static std::vector<Definition> definitions;
  return definitions;
}

}  // namespace

std::vector<Definition> catalog() {
  std::vector<Definition> all = registered();
  std::stable_sort(all.begin(), all.end(),
                   [](const Definition& a, const Definition& b) { return a.name < b.name; });
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Definition& model = all[i];
    if (i > 0 && all[i - 1].name == model.name) {
      misuse(model.where, fmt::format("the model '{}' is also defined at {}:{}", model.name,
                                      all[i - 1].where.file, all[i - 1].where.line));
    }
    if (!model.finding.empty() && !plan::parseKind(model.finding)) {
      misuse(model.where, fmt::format("'{}' is not a kind of finding, as 'data-race' and "
                                      "'wrong-result' are",
                                      model.finding));
    }
  }
  return all;
}

const Definition& findModel(const std::vector<Definition>& models, const std::string& name) {
  std::vector<std::string> names;
  for (const Definition& model : models) {
    if (model.name == name) return model;
    if (model.finding.empty()) names.push_back(model.name);
  }
  throw Error(fmt::format("there is no model '{}'; {}", name, suggestNames(name, names, "models")));
}

}  // namespace clprove::model

clprove::detail::Registration::Registration(const char* name, const char* finding,
                                            void (*body)(Model&), Where where) noexcept {
  model::registered().push_back({name, finding != nullptr ? finding : "", body, where});
}
