#pragma once

namespace clprove::term {

/// An error of at most `absolute + relative * |exact|`.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  friend bool operator==(Tolerance, Tolerance) = default;
};

}  // namespace clprove::term
