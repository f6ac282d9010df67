// The source's loops within one compiled function, and which of its loops are copies of them.
//
// A source loop is a written loop in one place to which its function was inlined. The optimiser
// may have left any number of copies of it: none if it was unrolled, or a vector loop and the loop
// that finishes its work.
#ifndef MEMPROF_PASS_COPIES_SOURCELOOPS_H
#define MEMPROF_PASS_COPIES_SOURCELOOPS_H

#include "pass/loops/WrittenCode.h"
#include "pass/survey/Survey.h"

namespace mprof {

struct SourceLoop {
  const WrittenLoop *Written;
  const llvm::DILocation *Context; // where its function was inlined, or null
  uint32_t Parent, Depth;
};

// Numbers a function's source loops as it meets them, each after its parent. Every function here
// returns such a number, or MPROF_NONE.
class SourceLoops {
public:
  explicit SourceLoops(WrittenCode &Code) : Code(Code) {}

  // The innermost around a position, in whichever of its inlined functions.
  uint32_t around(const llvm::DILocation *At);
  uint32_t numberOf(const WrittenLoop &Written, const llvm::DILocation *Context);
  uint32_t common(uint32_t A, uint32_t B) const;
  bool contains(uint32_t Outer, uint32_t Inner) const { return common(Outer, Inner) == Outer; }

  LoopIdentity identify(const llvm::Loop &Compiled);
  // Marks the loops that have lost their keyword, as rustc's often do.
  void restoreKeywords(const llvm::LoopInfo &Loops);

  WrittenCode &Code;
  std::vector<SourceLoop> All;

private:
  llvm::DILocation *inRealCode(const llvm::DILocation *Keyword, const llvm::Loop &Compiled);
  uint32_t aroundBranch(const llvm::DILocation *At);
  uint32_t aroundBranches(const llvm::Loop &Compiled);

  llvm::DenseMap<std::pair<const WrittenLoop *, const llvm::DILocation *>, uint32_t> Numbers;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> Around;
};

// The position that one of a written function has once that function is inlined at `Context`.
const llvm::DILocation *inlined(const llvm::DILocation *At, const llvm::DILocation *Context);

} // namespace mprof

#endif
