// Sets of lanes, as 128 bits in four words.
#include <optional>

#include "frontend/builtins/collective_code.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Query;

constexpr unsigned kBallotWords = 4;
constexpr unsigned kLanesOfWord = 32;

Reg laneQuery(Code& code, Query query) { return code.resize(code.id(query), term::kI32); }

Reg ownLane(Code& code, unsigned plus = 0) {
  return code.applyConstant(Op::Add, laneQuery(code, Query::SubGroupLocalId), plus);
}

/// The lanes from `first`, or else from 0, to before `end`.
Lanes lanesBetween(Code& code, std::optional<Reg> first, Reg end) {
  const auto below = [&](Reg lane, unsigned word) {
    const Reg rest = code.applyConstant(Op::Sub, lane, std::uint64_t{word} * kLanesOfWord);
    const Reg count = code.applyConstant(Op::SMax, rest, 0);
    // A shift by the width or more gives 0.
    return code.negate(code.apply(Op::Shl, code.integerLike(count, ~std::uint64_t{0}), count));
  };
  Lanes words(kBallotWords);
  for (unsigned word = 0; word < kBallotWords; ++word) {
    words[word] = below(end, word);
    if (first) words[word] = code.both(words[word], code.negate(below(*first, word)));
  }
  return words;
}

Lanes ownLaneOnly(Code& code) { return lanesBetween(code, ownLane(code), ownLane(code, 1)); }

/// Those of the first argument that are below `end`.
Lanes lanesBelow(Code& code, const Use& use, Reg end) {
  Lanes words = lanesBetween(code, std::nullopt, end);
  for (unsigned word = 0; word < kBallotWords; ++word)
    words[word] = code.both(words[word], use.arguments[0].at(word));
  return words;
}

Lanes ballot(Code& code, const Use& use) {
  const Reg holds = code.isNonZero(use.scalar(0));
  Lanes words = ownLaneOnly(code);
  for (Reg& word : words) {
    word = combine(code, kActiveLanes, ir::Collective::Reduce, Op::Or,
                   code.ite(holds, word, code.integerLike(word, 0)));
  }
  return words;
}

Reg hasLane(Code& code, const Lanes& words, Reg lane) {
  Reg chosen = words.at(0);
  for (unsigned word = 1; word < kBallotWords; ++word) {
    chosen = code.ite(code.testConstant(Op::Ult, lane, std::uint64_t{word} * kLanesOfWord), chosen,
                      words.at(word));
  }
  const Reg shifted =
      code.apply(Op::LShr, chosen, code.applyConstant(Op::And, lane, kLanesOfWord - 1));
  return code.isNonZero(code.applyConstant(Op::And, shifted, 1));
}

Reg countLanes(Code& code, const Lanes& words) {
  Reg count = code.apply(Op::PopCount, words[0]);
  for (unsigned word = 1; word < kBallotWords; ++word)
    count = code.apply(Op::Add, count, code.apply(Op::PopCount, words[word]));
  return count;
}

/// The lowest or the highest lane of the first argument; any value if it has none.
Lanes findLane(Code& code, const Use& use, bool highest) {
  const Lanes words = lanesBelow(code, use, laneQuery(code, Query::MaxSubGroupSize));
  Reg found = code.arbitrary(term::kI32);
  for (unsigned turn = 0; turn < kBallotWords; ++turn) {
    const unsigned word = highest ? turn : kBallotWords - 1 - turn;
    const Reg zeros = code.apply(highest ? Op::LeadingZeros : Op::TrailingZeros, words[word]);
    const Reg edge =
        code.integerLike(zeros, word * kLanesOfWord + (highest ? kLanesOfWord - 1 : 0));
    found = code.ite(code.isNonZero(words[word]),
                     code.apply(highest ? Op::Sub : Op::Add, edge, zeros), found);
  }
  return {found};
}

void addLaneMasks(Table& table) {
  table.add("get_sub_group_eq_mask", "", [](Code& code, const Use&) { return ownLaneOnly(code); });
  const auto addPair = [&](const char* lower, const char* upper, unsigned plus) {
    table.add(lower, "", [plus](Code& code, const Use&) {
      return lanesBetween(code, std::nullopt, ownLane(code, plus));
    });
    table.add(upper, "", [plus](Code& code, const Use&) {
      return lanesBetween(code, ownLane(code, plus), laneQuery(code, Query::MaxSubGroupSize));
    });
  };
  addPair("get_sub_group_lt_mask", "get_sub_group_ge_mask", 0);
  addPair("get_sub_group_le_mask", "get_sub_group_gt_mask", 1);
}

}  // namespace

void addBallots(Table& table) {
  addLaneMasks(table);
  table.add("sub_group_ballot", "i", ballot);
  table.add("sub_group_inverse_ballot", "i", [](Code& code, const Use& use) {
    for (const Reg word : use.arguments[0]) requireUniform(code, word);
    return Lanes{truthValue(code, hasLane(code, use.arguments[0], ownLane(code)), use.resultType)};
  });
  table.add("sub_group_ballot_bit_extract", "ii", [](Code& code, const Use& use) {
    const Reg has =
        truthValue(code, hasLane(code, use.arguments[0], use.scalar(1)), use.resultType);
    const Reg exists = code.test(Op::Ult, use.scalar(1), laneQuery(code, Query::SubGroupSize));
    return Lanes{code.ite(exists, has, code.arbitrary(use.resultType))};
  });
  table.add("sub_group_ballot_bit_count", "i", [](Code& code, const Use& use) {
    return Lanes{countLanes(code, lanesBelow(code, use, laneQuery(code, Query::MaxSubGroupSize)))};
  });
  for (const unsigned plus : {0, 1}) {
    table.add(plus == 0 ? "sub_group_ballot_exclusive_scan" : "sub_group_ballot_inclusive_scan",
              "i", [plus](Code& code, const Use& use) {
                return Lanes{countLanes(code, lanesBelow(code, use, ownLane(code, plus)))};
              });
  }
  for (const bool highest : {false, true}) {
    table.add(highest ? "sub_group_ballot_find_msb" : "sub_group_ballot_find_lsb", "i",
              [highest](Code& code, const Use& use) { return findLane(code, use, highest); });
  }
}

}  // namespace clprove::frontend::builtins
