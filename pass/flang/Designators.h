// Works back from an address to the source's way of reaching the data, such as `mesh%density`. The
// way may lead through descriptors, and through the copies that flang makes of them.
#ifndef MEMPROF_PASS_FLANG_DESIGNATORS_H
#define MEMPROF_PASS_FLANG_DESIGNATORS_H

#include "pass/flang/DerivedTypes.h"
#include "pass/support/VariableNames.h"

namespace llvm {
class GEPOperator;
class LoadInst;
} // namespace llvm

namespace mprof::flang {

// A place in memory: `Offset` bytes into an array of `Type`, with variable subscripts taken as 0.
struct Designator {
  std::string Name;                           // of the array or variable; empty for a temporary
  const llvm::Value *Root = nullptr;          // what the address was first computed from
  const llvm::DIVariable *Variable = nullptr; // that lives there, or null
  llvm::Type *Type = nullptr;                 // null if unknown
  int64_t Offset = 0;
  bool IsIndirect = false;  // a descriptor holds the address
  bool IsComponent = false; // and that descriptor is part of another variable
  bool IsWrapped = false;   // it stands for a temporary descriptor of this place
};

// The element of the data at a designator, and the component of that; both null if it has none.
struct Selection {
  const DerivedType *Element = nullptr;
  const Component *Part = nullptr;
};

// It does not follow changes to a function that it has been asked about.
class Designators {
public:
  explicit Designators(DerivedTypes &Types) : Types(Types) {}

  // `Within` chooses between the names that procedures give to one part of a common block.
  Designator of(const llvm::Value *Address, const llvm::Function &Within);
  // The data that the descriptor at an address describes.
  Designator describedBy(const llvm::Value *Descriptor, const llvm::Function &Within);
  // What a call is passed: the data, be it through a descriptor or not.
  Designator passedAs(const llvm::Value *Argument, const llvm::Function &Within);

  bool isDescriptor(const Designator &Place);
  Selection selectionAt(const Designator &Place);

private:
  Designator walk(const llvm::Value *Address, unsigned Depth);
  Designator variableAt(const llvm::Value *Address);
  Designator global(const llvm::GlobalVariable &Global, int64_t Offset) const;
  Designator step(const llvm::GEPOperator &Step, unsigned Depth);
  Designator temporary(const llvm::Value &Slot, unsigned Depth);
  Designator dereference(Designator Descriptor);

  DerivedTypes &Types;
  const llvm::Function *Scope = nullptr;
  std::map<const llvm::Function *, VariableNames> Names;
};

// Whether the data is all of a variable's own: it is no pointer's target, nor a name for part of
// another.
bool isOwnVariable(const Designator &Data);

// Whether it is a variable of the host, whose address an internal procedure is handed.
bool isHostAssociated(const Designator &Data);

// Where a variable of a common block begins in it.
uint64_t offsetInBlock(const llvm::DIGlobalVariableExpression &Variable);

} // namespace mprof::flang

#endif
