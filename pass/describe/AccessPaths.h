// Works back from a pointer to the source's way of reaching the data, such as `grid->cells`.
// Layout comes from debug types alone, since optimised code keeps little of it in the IR's.
#ifndef MEMPROF_PASS_DESCRIBE_ACCESSPATHS_H
#define MEMPROF_PASS_DESCRIBE_ACCESSPATHS_H

#include "pass/support/VariableNames.h"

#include <string>

namespace mprof {

// A place in memory: `Offset` bytes into an array of `Type`, with variable indices taken as 0.
struct AccessPath {
  std::string Name;                   // empty if the source has none that the user would know
  const llvm::DIType *Type = nullptr; // null if unknown
  int64_t Offset = 0;
  bool ThroughPointer = false;          // a member follows "->"
  bool InLibrary = false;               // within a library's object, whose members are not named
  const llvm::DIType *Erased = nullptr; // the element of a Vec, which itself points to bytes
};

// A member of a struct, or of one of its bases.
struct Member {
  llvm::StringRef Name;
  const llvm::DIType *Type;
  uint64_t Offset, Size;
  bool IsInherited;
};

class AccessPaths {
public:
  AccessPaths(const llvm::DataLayout &Layout, const VariableNames &Names)
      : Layout(Layout), Names(Names) {}

  // From now on, paths are those of an access at this position, which may be null. It chooses
  // between variables that see one pointer as unrelated structs.
  void standAt(const llvm::DILocation *Position);

  // The variable or block that a pointer points into.
  AccessPath resolve(const llvm::Value *Pointer, unsigned Depth = 0);
  // The innermost member that a pointer points into.
  AccessPath resolveMember(const llvm::Value *Pointer, unsigned Depth = 0);

private:
  AccessPath fromOperands(const llvm::Value *Pointer, unsigned Depth);
  AccessPath fromBindings(const llvm::Value *Pointer);

  const llvm::DataLayout &Layout;
  const VariableNames &Names;
  llvm::DenseMap<const llvm::Value *, AccessPath> Resolved;
  const llvm::DILocation *Position = nullptr;
  bool DependsOnPosition = false; // of some entry of Resolved
};

// A type without its typedefs and qualifiers.
const llvm::DIType *plainType(const llvm::DIType *Type);
// The element of an array of any rank; any other type itself.
const llvm::DIType *withoutArrays(const llvm::DIType *Type);
bool isPointerOrReference(const llvm::DIType *Type);
// The name of a struct, or of the typedef that names it.
llvm::StringRef nameOfType(const llvm::DIType *Type);
// What a pointer or reference refers to; null for void * and for any other type.
const llvm::DIType *pointeeOf(const llvm::DIType *Type);
// The members of a struct or class in order of offset; none for any other type.
llvm::SmallVector<Member, 8> membersOf(const llvm::DIType *Type);

// The struct that is the element of the data at a path, if there is one.
struct Element {
  const llvm::DIType *Type = nullptr;
  llvm::StringRef Name;
  size_t MemberIndex = 0;
};
Element elementAt(const AccessPath &Path);

} // namespace mprof

#endif
