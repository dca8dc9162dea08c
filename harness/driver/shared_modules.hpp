#pragma once

#include <deque>
#include <set>
#include <string>

#include "driver/compiler.hpp"

namespace clprove::driver {

/// The programs that several checks use, loaded once in the parent. Its children inherit them, so
/// the work of a check does not grow with the file that its kernel is in.
///
/// The parent loads only what a child has compiled and loaded within its limits, and from that
/// child's memo, so it never runs Clang.
class SharedModules {
 public:
  /// In a child: leaves word in its folder of the programs that it had to load itself.
  static void offer(const Compiler& compiler, const std::string& folder);
  /// In the parent: loads those that a second child has offered.
  void adopt(const std::string& folder, const std::string& memoFolder);

  [[nodiscard]] const Compiler::Modules& modules() const { return modules_; }

 private:
  std::set<std::size_t> offered_;  ///< Hashes of programs.
  Compiler::Modules modules_;
  std::deque<Compiler::Modules::iterator> byAge_;
};

}  // namespace clprove::driver
