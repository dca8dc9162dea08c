#include "explore/session.hpp"

#include <algorithm>

namespace clprove::explore {

Session::Session(term::Store& store, const plan::Settings& how, const Budget& limits)
    : terms(store),
      settings(how),
      budget(limits),
      meter(limits),
      intervals(store),
      definedness(store),
      solver(store, limits, {how.audit, how.dumpSmtDirectory, how.seed, how.disabled}) {}

const Code& Session::codeOf(const ir::Function& function) {
  std::unique_ptr<Code>& code = code_[&function];
  if (!code) code = std::make_unique<Code>(function);
  return *code;
}

term::SymbolId Session::symbol(const term::Symbol& description, const SourceLocation& declared) {
  const SymbolKey key{description.name, description.scalar.type.code(), description.role,
                      description.range ? description.range->high + 1 : 0, declared};
  const auto [entry, isNew] = symbols_.try_emplace(key);
  if (isNew) {
    entry->second = terms.addSymbol(description);
    declarations_[entry->second] = declared;
  }
  return entry->second;
}

term::SymbolId Session::namedChoice(const std::string& name, term::Type type) {
  return *namedChoices_.insert(symbol({name, {type}, term::Symbol::Role::Choice, true})).first;
}

std::map<std::string, std::uint64_t> Session::choicesIn(const term::Assignment& assignment) const {
  std::map<std::string, std::uint64_t> choices;
  const auto add = [&](term::SymbolId id, std::uint64_t bits) {
    if (!namedChoices_.contains(id)) return;
    std::uint64_t& known = choices[terms.symbol(id).name];
    if (known == 0) known = bits;
  };
  for (const auto& [cell, bits] : assignment.cells) add(cell.first, bits);
  for (const auto& [id, bits] : assignment.rest) add(id, bits);
  return choices;
}

const SourceLocation* Session::declarationOf(term::SymbolId symbol) const {
  const auto found = declarations_.find(symbol);
  return found == declarations_.end() ? nullptr : &found->second;
}

bool Session::waives(plan::Kind kind, const Site& site) const {
  return std::any_of(settings.waivers.begin(), settings.waivers.end(), [&](const auto& waiver) {
    return waiver.kind == kind && (!waiver.line || (waiver.line->file == site.location.file &&
                                                    waiver.line->line == site.location.line));
  });
}

}  // namespace clprove::explore
