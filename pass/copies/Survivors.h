// Which of a loop's written accesses are still there in one compiled copy. A dependence whose ends
// are gone does not show in the run, so a copy can be called parallel only if each access that is
// gone is accounted for.
#ifndef MEMPROF_PASS_COPIES_SURVIVORS_H
#define MEMPROF_PASS_COPIES_SURVIVORS_H

#include "pass/loops/LoopFacts.h"

namespace mprof {

class Survivors {
public:
  explicit Survivors(const LoopMemory &Memory);

  // A load that is not in its own innermost loop may fetch only the first value, with the rest
  // handed on in a register.
  void add(PositionKey Key, bool IsInOwnLoop) {
    ++Counts[Key];
    if (IsInOwnLoop)
      InOwnLoop.insert(Key);
  }
  // For an access that has lost its position, as one does that leaves an inner loop.
  void addUnplaced(bool IsStore, llvm::StringRef Variable) {
    Unplaced[IsStore].push_back(Variable.str());
  }
  // For a load that runs before the copy, and may have come from it.
  void addHoisted(llvm::StringRef Variable) { Hoisted.push_back(Variable.str()); }

  // Whether some iterations run before the copy, outside any loop.
  void setPeeled() { IsPeeled = true; }

  // How many copies there are of an access that the source makes once in each iteration.
  unsigned mostCopies() const;

  // Whether the optimiser has left none of a location's stores in the loop.
  bool lacksStores(const Location &Of) const;

  // Whether the run will show any dependence of the location that is not known already. The
  // accesses were unrolled `Copies` times. Uses up the unplaced accesses that it relies on.
  bool accountsFor(const Location &Of, unsigned Copies);

private:
  bool survives(const WrittenAccess &Access, unsigned Copies) const;
  bool hasStandIn(const Location &Of, const WrittenAccess &Lost, unsigned Copies) const;
  bool takeUnplaced(const Location &Of, bool IsStore, unsigned Copies);

  const LoopMemory &Memory;
  llvm::DenseMap<PositionKey, unsigned> Counts;
  llvm::DenseMap<PositionKey, unsigned> Sharers; // locations with an access there, as in a macro
  llvm::DenseSet<PositionKey> InOwnLoop;
  std::vector<std::string> Unplaced[2], Hoisted; // the names of their variables
  bool IsPeeled = false;
};

} // namespace mprof

#endif
