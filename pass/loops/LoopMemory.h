// What can be proved about a loop's accesses as they were written.
//
// The run shows the dependences between accesses that survive optimisation. The optimiser removes
// an access only on the strength of what it can prove, so what it hides can mostly be proved here:
// that `a[i] = a[i - 1] + 1` is serial, or that `x[i] += ...` in an inner loop is a reduction.
#ifndef MEMPROF_PASS_LOOPS_LOOPMEMORY_H
#define MEMPROF_PASS_LOOPS_LOOPMEMORY_H

#include "pass/describe/AccessPaths.h"
#include "pass/loops/LoopAccesses.h"
#include "pass/loops/LoopControl.h"

namespace mprof {

struct WrittenAccess {
  PositionKey Key;
  llvm::SmallVector<PositionKey, 2> CallKeys; // of the calls that lead to it
  mprof_operator Reduction;
  bool IsStore;
  bool IsCertain, IsNested; // as in LoopAccess
  bool IsCovered;           // a load of what the iteration has just assigned
};

// The accesses of a loop that have one expression for their address.
struct Location {
  enum Role {
    Plain,
    Counter,     // the loop's own, in memory
    Accumulator, // one address, which the loop only reduces into
    Scratch,     // one address, which each iteration assigns before anything reads it
  } Used = Plain;
  llvm::SmallVector<WrittenAccess, 2> Accesses;
  std::string Name;                           // as a dependence on it would be named
  const llvm::DIVariable *Variable = nullptr; // that it lies in or is reached through, if any
  bool IsInVariable = false;                  // and not reached through a pointer
  bool IsSettled = true;      // its base has no dependence on it that `Used` does not describe
  bool MayMeetOthers = false; // it may depend on an access with another base, unless hoisted
  bool MayBeHoisted = false;  // it is fixed and only read, and no fixed store may reach it
  bool MayObserveReduction = false; // it may meet a reduction, its own or another's, with its base
  bool IsContiguous = true;         // each iteration touches the bytes next to the last one's
  bool IsAloneInBase = true;        // no other location with its base is written
};

// A dependence that the loop carries whenever it runs more than `Distance` iterations.
struct ProvenDependence {
  mprof_dependence_kind Kind;
  std::string Name;
  const llvm::DILocation *Source, *Sink;
  uint32_t Distance;
};

struct LoopMemory {
  std::vector<Location> Locations;
  std::optional<ProvenDependence> Dependence;
  bool IsTruncated = false; // some accesses are missing
  bool IsDecided = false;   // no run could show a dependence that is not described here
};

LoopMemory analyseMemory(const llvm::Loop &L, const LoopControl &Control,
                         const LoopAccesses &Accesses, const VariableNames &Names,
                         const llvm::DominatorTree &Dominators, PositionKeys &Keys);

} // namespace mprof

#endif
