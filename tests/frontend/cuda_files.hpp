#pragma once

#include <cstdint>
#include <string>

namespace clprove::test {

/// A file whose function `k(int* out)` stores one number for each of some puzzles of name look-up.
/// Most puzzles still build without one of their declarations, and then have another answer.
struct CudaFile {
  std::string text;      ///< Without CUDA's attributes it is plain C++.
  std::string broken;    ///< With an error in host code that `k` has nothing to do with.
  std::string unclosed;  ///< With a declaration that lacks its end, and so runs into the next.
  std::string standard;
  unsigned answers = 0;
  bool isKernel = false;  ///< Or else `k` is a host function, as a reference is.
};

CudaFile cudaFile(std::uint64_t seed);

}  // namespace clprove::test
