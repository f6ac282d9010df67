// The components of derived types. They are read from the tables that flang makes for its runtime,
// since flang 19 has no debug information for them, and none is needed this way.
#ifndef MEMPROF_PASS_FLANG_DERIVEDTYPES_H
#define MEMPROF_PASS_FLANG_DERIVEDTYPES_H

#include "llvm/IR/Module.h"

#include <map>
#include <string>

namespace mprof::flang {

struct Component {
  std::string Name;
  uint64_t Offset, Size;
  llvm::Type *Type;
};

struct DerivedType {
  std::string Name;
  uint64_t Size;
  std::vector<Component> Components; // in order, those of the parent type included

  // The one that holds an offset, or that the padding there follows.
  const Component &componentAt(uint64_t Offset) const;
};

class DerivedTypes {
public:
  explicit DerivedTypes(const llvm::Module &M) : M(M) {}

  // Of a derived type or an array of one; otherwise null. It lasts as long as this object.
  const DerivedType *find(llvm::Type *Data);

private:
  const llvm::Module &M;
  std::map<const llvm::Type *, DerivedType> Known;
};

// A descriptor holds the address of an array or of a pointer's target, and then its shape.
bool isDescriptor(const llvm::Type *Data);

} // namespace mprof::flang

#endif
