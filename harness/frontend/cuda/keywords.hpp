// Lists of the words of C++, for `isListed`.
#pragma once

#include <string_view>

namespace clprove::frontend::cuda {

/// A bracket after these opens no parameters.
inline constexpr std::string_view kWithOperand =
    "decltype typeof __typeof__ __typeof sizeof alignof noexcept throw explicit asm __asm__ __asm "
    "requires";
inline constexpr std::string_view kSpecifiers =
    "static inline __inline __inline__ extern const volatile constexpr consteval constinit friend "
    "virtual explicit mutable typename struct class union enum template thread_local __restrict__ "
    "__restrict __extension__";
inline constexpr std::string_view kBasicTypes =
    "void bool char short int long float double signed unsigned auto __int128";
/// What may follow the parameters of a function, besides attributes.
inline constexpr std::string_view kQualifiers =
    "const volatile __restrict__ __restrict noexcept throw try catch requires asm __asm__ __asm";
/// The words that may stand next to another in a value or a type, besides basic types and
/// operators.
inline constexpr std::string_view kJoining =
    "const volatile __restrict__ __restrict typename struct class union enum template operator new "
    "sizeof __extension__ not compl using namespace";
inline constexpr std::string_view kOperatorWords = "and or xor bitand bitor not_eq";
inline constexpr std::string_view kCalledUnnamed = "begin end get swap iter_swap";

}  // namespace clprove::frontend::cuda
