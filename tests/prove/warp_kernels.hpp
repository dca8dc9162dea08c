#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clprove::testing {

/// A kernel reads so many flags from its input.
inline constexpr unsigned kWarpInputs = 2;

struct WarpInput {
  unsigned flags = 0;  ///< A bit for each.
  /// These two threads write to a spare cell, one early and one at the end. That asks whether the
  /// code between orders them, without another run of Clang.
  unsigned first = 64;
  unsigned last = 64;
};

/// What an expression in a generated kernel may rest on.
struct ThreadView {
  unsigned thread = 0;
  unsigned trip = 0;  ///< Of the innermost loop.
  WarpInput input;
};

/// An expression as CUDA and as a function.
struct Formula {
  std::string text;
  std::function<unsigned(ThreadView)> value;
};

struct WarpStatement {
  enum class Kind : std::uint8_t {
    Read,  ///< Folds a cell into the thread's `v`, as shuffles and votes do with their results.
    Write,
    If,
    ReturnIf,  ///< These two leave after their `body`.
    BreakIf,
    Loop,
    SyncThreads,
    CountThreads,
    SyncWarp,  ///< From here on they have a mask.
    ShuffleXor,
    ShuffleDown,
    Any,
    Ballot,  ///< Keeps its result in `m` too.
  };
  Kind kind = Kind::Read;
  Formula operand;  ///< The cell, condition, number of trips, distance or predicate.
  Formula mask;     ///< `m` has no function.
  std::vector<WarpStatement> body;
  std::vector<WarpStatement> otherwise;
};

/// Control never rests on `v`, so the input alone decides which way each thread takes.
struct WarpKernel {
  unsigned threads = 0;   ///< At most 64. There are as many cells, and the spare one.
  unsigned lockStep = 0;  ///< As the flag; 0 without it.
  unsigned rows = 1;
  unsigned blocks = 1;  ///< Each has cells of its own.
  bool isInSharedMemory = false;
  std::vector<WarpStatement> body;

  /// A thread that comes to the end asserts that `v` is `want[thread]`, if `checks` has its bit.
  [[nodiscard]] std::string source() const;
  [[nodiscard]] std::string flags() const;
};

/// Grows a kernel by random statements and keeps those that leave it right, so that its accesses
/// come to rest on its meetings. Half of the kernels then get one change that breaks them.
WarpKernel warpKernel(std::uint64_t seed, bool inLockStep);

}  // namespace clprove::testing
