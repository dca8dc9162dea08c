#pragma once

#include "ir/graph.hpp"

/// The passes of ir::optimize. Each leaves every block reachable; those that return a Boolean say
/// whether they changed anything.
namespace clprove::ir {

// On mutable registers.

/// Skips empty blocks and joins straight runs of blocks.
void tidyControlFlow(Graph& graph);
/// Sends an edge past the branches whose outcome it decides, as in `a && b`.
bool threadJumps(Graph& graph);
/// Gives each loop one block through which it is entered.
void addPreheaders(Graph& graph);
/// Turns private objects that are only accessed at constant, valid offsets into registers.
bool promoteObjects(Graph& graph);
/// Decides, for each short cut (ir/short_cut.hpp), whether its branch or its choice stays.
void settleShortCuts(Graph& graph);
/// Removes the moves that it can, and lets registers with separate lives share a number.
void allocateRegisters(Graph& graph);

/// Afterwards each register is written once. Undefine counts as a write, so nothing is lost.
void enterSsa(Graph& graph);
void leaveSsa(Graph& graph);

// On SSA form.

/// Propagates constants and copies, simplifies, and shares equal computations.
bool numberValues(Graph& graph);
void removeDeadCode(Graph& graph);
/// CUDA's idiom for an update starts from a plain load of the cell, whose bits a compare-and-swap
/// of that cell in a loop expects. Makes that load a relaxed atomic, and notes the assumption.
void makeGuessesAtomic(Graph& graph);
/// Needs preheaders.
bool hoistInvariants(Graph& graph);

}  // namespace clprove::ir
