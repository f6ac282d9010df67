// Tells data of one type from raw storage, out of which an arena or a pool may carve anything.
#ifndef MEMPROF_PASS_DESCRIBE_STORAGE_H
#define MEMPROF_PASS_DESCRIBE_STORAGE_H

#include "memprof/contract.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace mprof {

// Whether a type is char or its like, or an array of that.
bool isByteType(const llvm::DIType *Type);
// Of an array of a type, as an mprof_storage. A struct that ends in an open or long array of bytes
// is a header.
uint32_t storageOf(const llvm::DIType *Element);
// Of what a pointer of this type points to.
uint32_t storageBehind(const llvm::DIType *Pointer);

} // namespace mprof

#endif
