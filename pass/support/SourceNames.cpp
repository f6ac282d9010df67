#include "pass/support/SourceNames.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mprof {

std::string readableName(StringRef Symbol) {
  return demangle(GlobalValue::dropLLVMManglingEscape(Symbol).str());
}

std::string pathOf(const DIFile *File) {
  if (!File)
    return "";
  SmallString<256> Path;
  if (!sys::path::is_absolute(File->getFilename()))
    Path = File->getDirectory();
  sys::path::append(Path, File->getFilename());
  sys::path::remove_dots(Path);
  return Path.str().str();
}

} // namespace mprof
