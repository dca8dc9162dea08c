#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/cuda/expansion.hpp"

namespace clprove::frontend::cuda {

/// A declaration in a namespace, or a member function, as far as its tokens tell without knowing
/// what any name means. Where they leave doubt, it counts as declaring more names and not fewer.
struct Declaration {
  enum class Kind : std::uint8_t {
    Function,
    UsingDirective,
    Instantiation,  ///< An explicit one, or a static_assert: nothing can depend on it.
    Other,
  };
  Kind kind = Kind::Other;
  std::size_t begin = 0;  ///< Tokens, as are the next.
  std::size_t end = 0;
  std::size_t nameBegin = 0;   ///< Of a function: its name with any qualifier,
  std::size_t parameters = 0;  ///< the opening bracket of its parameters,
  std::size_t body = 0;        ///< and its body with any initialisers; `end` if it has none.
  std::vector<std::string_view> names;
  std::string scope;                  ///< The named namespaces around it, each followed by `::`.
  std::string_view owner;             ///< The class of a member that is defined outside it.
  std::optional<std::size_t> parent;  ///< The declaration that holds a member.

  /// Code may use it without naming it, as it does an operator or a constructor.
  bool isImplicit = false;
  bool isTemplate = false;
  bool isSpecialization = false;  ///< An explicit or a partial one.
  bool isType = false;            ///< It declares a class or an enumeration.
  bool mayBeMember = false;       ///< So a name after `.` or `->` may mean it.
  bool isOwnedByAlias = false;    ///< Code may know its owner by another name.
  bool isGuide = false;           ///< A deduction guide.
  bool isKernel = false;
  /// Code of that side cannot call it, so to leave it out changes no valid call.
  bool isHostOnly = false;
  bool isDeviceOnly = false;
  /// The meaning of other code rests on its body: it is constexpr, or its type is deduced.
  bool needsBody = false;

  [[nodiscard]] bool isDefinition() const { return kind == Kind::Function && body < end; }
  [[nodiscard]] std::string qualifiedName() const { return scope + std::string(names.at(0)); }
};

/// In the order of their beginnings. The tokens between them open and close namespaces. Throws
/// BuildError if braces do not pair.
std::vector<Declaration> outline(const Expansion& expansion);

}  // namespace clprove::frontend::cuda
