// The language that code was written in.
#ifndef MEMPROF_PASS_SUPPORT_LANGUAGE_H
#define MEMPROF_PASS_SUPPORT_LANGUAGE_H

#include "support/languages.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace mprof {

mprof_language languageOf(const llvm::Module &M);

// That of its compile unit; without debug information, that of its module.
mprof_language languageOf(const llvm::Function &F);

// Its row of the table of languages.
template <typename Code> const language &rulesFor(const Code &C) {
  return languages[languageOf(C)];
}

} // namespace mprof

#endif
