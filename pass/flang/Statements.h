// Reads from the source what flang's IR does not tell, in free form or fixed.
#ifndef MEMPROF_PASS_FLANG_STATEMENTS_H
#define MEMPROF_PASS_FLANG_STATEMENTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <string>
#include <vector>

namespace mprof::flang {

class Statements {
public:
  // These two return the empty string if there is none.
  std::string programName(const llvm::DISubprogram &Main);
  // Of a `do` statement that begins the line, and has a counter.
  std::string counterAt(const llvm::DIFile *File, unsigned Line);

  bool canRead(const llvm::DIFile *File) { return !linesOf(File).empty(); }
  bool isPure(const llvm::DISubprogram &Procedure);
  bool isConcurrent(const llvm::DIFile *File, unsigned Line);
  bool followsDirective(const llvm::DIFile *File, unsigned Line);

  // The line of the next statement that OpenMP makes atomic; 0 if there is none.
  unsigned atomicFrom(const llvm::DIFile *File, unsigned Line);

  // The line of the `do` that OpenMP shares out, given that of its directive or of a statement in
  // its body; 0 if there is none.
  unsigned sharedLoopAt(const llvm::DIFile *File, unsigned Line);

  // The last line of the statement that begins on one.
  unsigned endOfStatement(const llvm::DIFile *File, unsigned Line);

  bool mentions(const llvm::DIFile *File, unsigned First, unsigned Last, llvm::StringRef Name);

private:
  // In lower case, and without comments other than directives.
  llvm::ArrayRef<std::string> linesOf(const llvm::DIFile *File);
  // The first line from this one on that is no directive and no comment.
  unsigned statementFrom(const llvm::DIFile *File, unsigned Line);
  // Empty beyond the file.
  llvm::StringRef line(const llvm::DIFile *File, unsigned Number);

  llvm::DenseMap<const llvm::DIFile *, std::vector<std::string>> Files;
};

} // namespace mprof::flang

#endif
