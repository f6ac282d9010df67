// What the source calls the values of one function, from its debug information.
#ifndef MEMPROF_PASS_SUPPORT_VARIABLENAMES_H
#define MEMPROF_PASS_SUPPORT_VARIABLENAMES_H

#include "pass/support/Language.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace mprof {

// A debug intrinsic or record: a value is a variable, or is its address.
struct Binding {
  const llvm::DILocalVariable *Variable;
  const llvm::DILocation *Location; // gives the variable's scope, and where that was inlined
  llvm::Value *Value;
  llvm::Instruction *At; // it holds from just before this instruction
  uint64_t Offset;       // of the value within the variable, in bytes
  bool IsAddress;
};

// An index of a function's bindings. It does not follow later changes to the function.
class VariableNames {
public:
  explicit VariableNames(llvm::Function &F);

  // In the order of the code. Bindings that compute the variable from the value are left out.
  llvm::ArrayRef<Binding> all() const { return All; }
  // The most telling binding comes first: the program's variables before a library's, and a
  // caller's before those of what it inlined.
  llvm::ArrayRef<Binding> bindingsOf(const llvm::Value *V) const;
  // The most telling variable that holds V, or lives at V (an alloca or a global); or null.
  const llvm::DIVariable *variableOf(const llvm::Value *V) const;
  // That variable's name, or the empty string.
  llvm::StringRef nameOf(const llvm::Value *V) const;
  // Whether its name means nothing to the user.
  bool isInternal(const llvm::DIVariable &Variable) const;

  const language &Rules;

private:
  bool isLibrarys(const llvm::DIVariable &Variable) const;
  void bindSpilledValues();
  void findTryVariables();

  llvm::DenseSet<const llvm::DIVariable *> TryVariables;
  mutable llvm::DenseMap<const llvm::DIFile *, bool> LibraryFiles;
  std::vector<Binding> All;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Binding, 1>> OfValue;
};

// Whether the file is a system header.
bool isFromLibrary(const llvm::DIFile *File);
// Whether it is an outermost namespace of a library whose types have no file.
bool isLibraryScope(llvm::StringRef Name);
// Whether a struct is a library's, or the compiler's own as a slice is.
bool isLibraryType(const llvm::DIType *Type);
// Whether a name means nothing to the user: empty, `this`, or reserved like __first and _M_start.
bool isInternalName(llvm::StringRef Name);

} // namespace mprof

#endif
