#pragma once

#include <span>

#include "prove/methods/method.hpp"

namespace clprove::prove {

/// A method, or a search for faults, with what is known of its cost.
struct Contender {
  enum class Role : std::uint8_t {
    WholePlan,  ///< Takes turns with all that works case by case.
    Shortcut,   ///< Costs far less than a run of every group, if it works.
    Parallel,   ///< A run of every group, which has no turn of its own until this one has failed.
    Plain,
    Trials,  ///< Starts once another has had a turn in vain.
    Search,  ///< Starts once the plain run has turned out too coarse.
    Aide,    ///< Starts with the search, and ends with it.
  };
  Technique technique;
  Role role;
  const Method* method;  ///< Null for the trials.
  bool (*isWorthTrying)(const Subject&);
};

/// If not, the methods for the whole plan wait until the cases have had a turn.
bool isCostlyByCases(const Subject& plan);

/// In the order of their turns.
std::span<const Contender> contenders();

}  // namespace clprove::prove
