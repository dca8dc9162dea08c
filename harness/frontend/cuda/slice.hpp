#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontend/cuda/outline.hpp"

namespace clprove::frontend::cuda {

/// Stands in for the body of a function that does not build. It takes the declaration's number.
inline constexpr const char* kUnbuilt = "__clprove_unbuilt";

/// The declarations that some code can use: those whose names it or a system header has, and so on.
/// C++ finds nothing but by its name or as `Declaration::isImplicit` says, so the others cannot
/// change its meaning.
class Slice {
 public:
  /// `root` is code that follows the file. Without one, the slice is the whole file.
  Slice(const Expansion& expansion, const std::vector<Declaration>& declarations, std::string root);

  /// Gives a function a body that only calls kUnbuilt.
  void stub(std::size_t declaration) { stubbed_.insert(declaration); }
  void drop(std::size_t declaration) { dropped_.insert(declaration); }

  /// Chooses the declarations again, and gives a unit with every token at its place in the source.
  const std::string& render();
  /// The user's part of the last unit, for another compiler.
  [[nodiscard]] std::string plainText() const;

  [[nodiscard]] bool has(std::size_t declaration) const { return isKept_[declaration]; }
  [[nodiscard]] bool names(std::string_view name) const { return names_.contains(name); }
  /// Whether a function is there only in case a library, or an operator in a type, should find it.
  [[nodiscard]] bool isPrecaution(std::size_t declaration) const;
  [[nodiscard]] bool hasToken(std::size_t token) const { return offsets_[token] != kLeftOut; }
  /// The innermost one at a line and column of the unit; nothing in a system header or the root.
  [[nodiscard]] std::optional<std::size_t> declarationAt(const SourceLocation& place) const;
  [[nodiscard]] bool isInBody(std::size_t declaration, const SourceLocation& place) const;
  /// The place in the source of a line and column of the unit.
  [[nodiscard]] SourceLocation sourceOf(const SourceLocation& place) const;

 private:
  static constexpr std::size_t kLeftOut = ~std::size_t{0};

  void choose();
  [[nodiscard]] bool isWanted(std::size_t number) const;
  [[nodiscard]] bool isNamed(const Declaration& declaration) const;
  [[nodiscard]] bool isOpenToStandardLibrary(const Declaration& declaration) const;
  [[nodiscard]] bool isForTypesOnly(const Declaration& declaration) const;
  [[nodiscard]] bool servesBothSides(const Declaration& declaration) const;
  void keep(std::size_t number);
  void noteUnevaluated(std::size_t begin, std::size_t end, bool onlyCalls);
  [[nodiscard]] bool losesBody(std::size_t number) const;
  void write(const Token& token);
  [[nodiscard]] std::size_t offsetOf(const SourceLocation& place) const;

  const Expansion& expansion_;
  const std::vector<Declaration>& declarations_;
  std::string root_;
  std::set<std::size_t> stubbed_;
  std::set<std::size_t> dropped_;

  std::vector<bool> isKept_;
  std::vector<bool> isShown_;               ///< By token.
  std::set<std::string_view> names_;        ///< Those that the kept code has,
  std::set<std::string_view> selected_;     ///< and those that it has after `.` or `->`.
  std::set<std::string_view> unevaluated_;  ///< Those of which it may ask only the type.
  bool hasOwnType_ = false;

  std::string text_;
  std::vector<std::size_t> offsets_;  ///< Of each token in the text.
  std::vector<std::size_t> lines_;    ///< The offset of each.
  std::optional<Token> last_;         ///< What the text ends with.
};

}  // namespace clprove::frontend::cuda
