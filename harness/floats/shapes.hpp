#pragma once

#include <optional>
#include <set>
#include <vector>

#include "term/store.hpp"

namespace clprove::floats {

using term::kFalse;
using term::kNone;
using term::kTrue;
using term::Node;
using term::Op;
using term::Store;
using term::Term;
using term::Type;

Term number(Store& store, Type type, double value);
/// The value of a float constant.
std::optional<double> valueOf(const Store& store, Term term);

/// The one array of unknowns with this name, type and range, so that questions from different runs
/// look alike to the solver.
term::SymbolId unknowns(Store& store, const std::string& name, Type type,
                        std::optional<term::Symbol::Range> range = {});

/// Whether the node is a float that is only read: a cell, or bits of integer cells as in a struct.
bool isFloatCell(const Store& store, const Node& node);
/// The symbol of such a float.
term::SymbolId symbolOf(const Store& store, const Node& cell);
/// For a cast of chosen bits to a float, the choice among floats; else kNone.
Term choiceOfFloats(Store& store, const Node& node);

/// Whether the node hands on its first operand, but for its sign, format or accuracy.
bool passesOperand(const Node& node);
bool isConversionToInteger(Op op);
/// The float whose sign bit the node tests, or kNone.
Term signTested(const Store& store, const Node& node);

/// The floats of which the condition only asks whether they are special. Nothing if it asks more.
struct SpecialTests {
  std::vector<Term> tests;
  std::set<Term> subjects;
};
std::optional<SpecialTests> asSpecialTests(Store& store, Term condition);

struct Extremum {
  Op op;  ///< FMin or FMax.
  Term a;
  Term b;
};
/// Also for a choice that is one in the absence of NaN.
std::optional<Extremum> asExtremum(const Store& store, const Node& node);

}  // namespace clprove::floats
