#include "pass/support/SourceNames.h"

#include "pass/support/RustSymbols.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace mprof {

std::string readableName(StringRef Symbol) {
  Symbol = GlobalValue::dropLLVMManglingEscape(Symbol);
  std::string Rust = demangleRust(Symbol);
  return Rust.empty() ? demangle(Symbol.str()) : Rust;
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

namespace {

using PrefixMap = std::vector<std::pair<std::string, std::string>>;

// Clang applies the map only to debug information, and tells a plugin nothing of its options.
PrefixMap readPrefixMap() {
  PrefixMap Map;
  auto CommandLine = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!CommandLine)
    return Map;
  SmallVector<const char *> Words;
  for (StringRef Rest = (*CommandLine)->getBuffer(); !Rest.empty(); Rest = Rest.split('\0').second)
    Words.push_back(Rest.data());
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Words);
  for (StringRef Word : Words)
    if (Word.consume_front("-ffile-prefix-map=") || Word.consume_front("-fdebug-prefix-map="))
      Map.emplace_back(Word.split('=').first, Word.split('=').second);
  return Map;
}

} // namespace

std::string mainFileOf(const Module &M) {
  static const PrefixMap Map = readPrefixMap();
  SmallString<256> Path(M.getSourceFileName());
  for (const auto &[From, To] : reverse(Map))
    if (sys::path::replace_path_prefix(Path, From, To))
      break;
  return Path.str().str();
}

} // namespace mprof
