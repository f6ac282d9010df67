// Reads a loop's heading from the source. OpenMP takes only some spellings of a `for`, and the IR
// is the same for `k; k--` as for `k != 0; k--`.
#ifndef MEMPROF_PASS_LOOPS_HEADING_H
#define MEMPROF_PASS_LOOPS_HEADING_H

#include "pass/flang/Statements.h"
#include "pass/loops/Positions.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>

namespace mprof {

constexpr llvm::StringLiteral NeedsCanonicalForm =
    "OpenMP needs it written as a for with one counter, such as for (i = first; i < end; i++)";

struct Heading {
  llvm::StringRef Obstacle; // why no directive can be put on the line above, or empty
  llvm::SmallVector<llvm::StringRef, 16> Tokens; // between the parentheses
};

class HeadingReader {
public:
  // `Counter` is the variable that the loop steps and tests, and `Step` its step if constant.
  Heading read(const llvm::DILocation &Keyword, unsigned LastLine, llvm::StringRef MainFile,
               llvm::StringRef Counter, std::optional<int64_t> Step);

  // False only if the variable's file declares it once, and includes nothing but system headers.
  bool mayBeRedeclared(const llvm::DIGlobalVariable &Variable, llvm::StringRef MainFile);

  flang::Statements Fortran;

private:
  struct SourceFile {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines; // none if it could not be read
  };
  const SourceFile &open(const llvm::DIFile &File, llvm::StringRef MainFile);

  llvm::StringMap<SourceFile> Files;
  llvm::DenseMap<const llvm::DIGlobalVariable *, bool> Redeclared;
};

} // namespace mprof

#endif
