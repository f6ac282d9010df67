// Symbols and files as the user knows them.
#ifndef MEMPROF_PASS_SUPPORT_SOURCENAMES_H
#define MEMPROF_PASS_SUPPORT_SOURCENAMES_H

#include "llvm/IR/DebugInfoMetadata.h"

#include <string>

namespace mprof {

// Demangles a symbol.
std::string readableName(llvm::StringRef Symbol);

// The path of a source file, with its directory.
std::string pathOf(const llvm::DIFile *File);

// The path of the file that is being compiled, as -ffile-prefix-map would have it.
std::string mainFileOf(const llvm::Module &M);

} // namespace mprof

#endif
