#pragma once

#include "summary/facts/inverse.hpp"
#include "summary/results/stage.hpp"

namespace clprove::summary {

/// Says which instance of a store writes an address, given some of its ids (a mask as in
/// Dependence) and the iterations of the outer loops.
class Writers {
 public:
  Writers(Stage& stage, Context premises) : stage_(stage), premises_(premises) {}

  /// An instance, with the condition that it exists and writes there, but for conditions on data.
  struct Writer {
    Coordinates at;
    Formula writes = kNever;
    Polynomial lane;  ///< Which of its values.
  };
  struct Question {
    std::size_t store;
    std::uint8_t knownIds;
    unsigned knownLoops;
    unsigned unit;  ///< The bytes that an address counts in.
    friend auto operator<=>(const Question&, const Question&) = default;  // NOLINT
  };

  /// It may miss one that does write there.
  Writer guess(const Question& question, const Coordinates& known, const Polynomial& address,
               Context context);
  /// With all iterations known: whether the guess writes there if any instance does. Work-items
  /// that write one cell at once write one value, since the launch has no race.
  bool isComplete(const Question& question);
  /// With all iterations known: the ids, by their slot, that the address decides by itself.
  std::map<std::size_t, Polynomial> fixedIds(const Question& question, const Coordinates& known,
                                             const Polynomial& address, Context context);
  /// Whether these stores, which all lie in the next loop, write a cell only in one iteration of
  /// it, which is that of one of their guesses.
  bool tellIteration(const std::vector<Question>& questions, LoopId loop);

 private:
  struct Inversion {
    Coordinates at;  ///< In terms of `address_` and what is known.
    Polynomial start;
    Int lanes = 1;
  };
  Inversion invert(const Question& question, Inverse::Reading reading);
  const Inversion& inversionOf(const Question& question);
  /// Any instance that agrees with `known`, an address that it writes, and what holds of them.
  std::tuple<Coordinates, Polynomial, Context> anyWrite(const Question& question,
                                                        const Coordinates* known, Context context);
  Coordinates guessAt(const Question& question, const Coordinates& known, const Polynomial& address,
                      Context context);
  bool findTellIteration(const std::vector<Question>& questions, LoopId loop);
  [[nodiscard]] std::vector<std::size_t> unknownSlots(const Question& question) const;

  Stage& stage_;
  Indices& indices_ = stage_.indices;
  Context premises_;
  Atom address_ = indices_.fresh({});
  std::map<Question, Inversion> inversions_;
  std::map<Question, bool> isComplete_;
  std::map<std::vector<Question>, bool> tellsIteration_;
};

}  // namespace clprove::summary
