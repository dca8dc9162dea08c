#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>

#include "explore/faults.hpp"
#include "explore/machine/code.hpp"
#include "explore/meter.hpp"
#include "plan/settings.hpp"
#include "solver/solver.hpp"
#include "support/budget.hpp"
#include "term/definedness.hpp"
#include "term/intervals.hpp"

namespace clprove::explore {

/// What all runs of one check share, so that each gains from the terms and answers of the last.
class Session {
 public:
  Session(term::Store& store, const plan::Settings& how, const Budget& limits);

  const Code& codeOf(const ir::Function& function);

  /// Keeps a function that the check itself made, for as long as its code.
  const ir::Function& keep(ir::Function function) {
    return kept_.emplace_back(std::move(function));
  }

  /// The one symbol of this description.
  term::SymbolId symbol(const term::Symbol& description, const SourceLocation& declared = {});
  /// The symbol of a choice that a witness gives by name; see Context::choice.
  term::SymbolId namedChoice(const std::string& name, term::Type type);
  /// One value for each such choice that the assignment lists, other than 0 if it has one.
  [[nodiscard]] std::map<std::string, std::uint64_t> choicesIn(
      const term::Assignment& assignment) const;
  /// Where the variable behind an Uninitialized symbol was declared; null for a plan's output.
  [[nodiscard]] const SourceLocation* declarationOf(term::SymbolId symbol) const;

  [[nodiscard]] bool waives(plan::Kind kind, const Site& site) const;

  /// Whether a fault has been reported already, so that nothing is gained by deciding it again.
  std::function<bool(const FaultKey&)> isReported = [](const FaultKey&) { return false; };
  /// A refuted check only looks briefly for further faults.
  bool isRefuted = false;

  term::Store& terms;
  const plan::Settings& settings;
  const Budget& budget;
  Meter meter;
  term::Intervals intervals;
  term::Definedness definedness;
  solver::Solver solver;

 private:
  using SymbolKey =
      std::tuple<std::string, std::uint8_t, term::Symbol::Role, std::uint64_t, SourceLocation>;
  std::list<ir::Function> kept_;
  std::map<const ir::Function*, std::unique_ptr<Code>> code_;
  std::map<SymbolKey, term::SymbolId> symbols_;
  std::map<term::SymbolId, SourceLocation> declarations_;
  std::set<term::SymbolId> namedChoices_;
};

}  // namespace clprove::explore
