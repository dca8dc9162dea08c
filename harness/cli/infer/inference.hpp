#pragma once

#include "cli/infer/contract.hpp"
#include "driver/compiler.hpp"

namespace clprove::cli {

/// One check of a file, as the flags state it.
struct Stated {
  const Request& request;
  const std::string& path;
  const std::string& text;
  const plan::Settings& settings;
};

struct Inference {
  enum class Status : std::uint8_t {
    Undecided,
    Faulty,  ///< A fault has replayed under the contract.
    Safe,
    Minimal,  ///< And no part of the contract can go.
  };
  Contract contract;
  Status status = Status::Undecided;
};

/// Whether a contract also states the sizes of buffers, which takes further proofs.
enum class BufferSizes : std::uint8_t { Stated, Open };

/// Looks for a contract under which the kernel is safe, with about so much work and half the time
/// that is left. It starts from the smallest ranges in which the kernel does all its work, widens
/// them, and then drops what is not needed. Throws as makePlan does.
Inference inferContract(const Stated& check, driver::Compiler& compiler, const Budget& budget,
                        std::uint64_t work, BufferSizes sizes = BufferSizes::Stated);

}  // namespace clprove::cli
