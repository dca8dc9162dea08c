#pragma once

#include <optional>
#include <vector>

#include "frontend/cuda/expansion.hpp"

namespace clprove::frontend::cuda {

/// Steps over the tokens of a file, by their indices, and over what brackets hold.
class Brackets {
 public:
  /// Throws BuildError if braces do not pair.
  explicit Brackets(const Expansion& expansion);

  /// An empty token past the end.
  [[nodiscard]] Token at(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index] : Token{};
  }
  /// Past the partner of an opening bracket, or else the next.
  [[nodiscard]] std::size_t after(std::size_t index) const {
    return (index < tokens_.size() ? partners_[index] : index) + 1;
  }
  [[nodiscard]] std::size_t afterAttributes(std::size_t index) const;
  /// Nothing if the `<` seems to have no partner.
  [[nodiscard]] std::optional<std::size_t> afterAngles(std::size_t index) const;

 protected:
  const std::vector<Token>& tokens_;
  std::vector<std::size_t> partners_;
};

}  // namespace clprove::frontend::cuda
