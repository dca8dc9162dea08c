#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace clprove::testing {

/// Draws without the standard distributions, which differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  unsigned below(unsigned bound) { return engine_() % bound; }
  std::string among(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace clprove::testing
