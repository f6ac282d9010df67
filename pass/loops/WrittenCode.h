// The loops and accesses of a module as they were written, to be looked up by position once the
// optimiser has run. They are found in a throw-away copy of the module, which is put in the source
// view. So both views judge the same loops by the same rules, and the real code is left alone.
#ifndef MEMPROF_PASS_LOOPS_WRITTENCODE_H
#define MEMPROF_PASS_LOOPS_WRITTENCODE_H

#include "pass/loops/LoopFacts.h"

namespace mprof {

struct WrittenLoop {
  LoopFacts Facts;
  const WrittenLoop *Parent; // within its function
  bool IsAmbiguous = false;  // another loop of the same macro has the same position
};

// What is true of a load or a store whichever loop is around it.
struct WrittenSite {
  mprof_operator Reduction;
  bool IsConditional; // some iterations of its innermost loop may skip it
  bool IsAmbiguous;   // a macro has another at the same position, with another operator
};

// A function of the user's.
struct WrittenFunction {
  llvm::SmallVector<const WrittenLoop *, 2> Loops;
  llvm::SmallVector<std::pair<const llvm::DILocation *, const llvm::DISubprogram *>, 2>
      Calls; // of other such functions
};

// A written loop, and where the function that it was noted in was inlined.
struct PlacedLoop {
  const WrittenLoop *Written = nullptr;
  const llvm::DILocation *Context = nullptr;
};

class WrittenCode {
public:
  // Notes the given functions, and all that they call. None has been optimised yet.
  void note(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Roots,
            llvm::FunctionAnalysisManager &Analyses);

  // These look only at the function that a position is written in, and may find none. If the
  // compiler had inlined that function before we saw it, its loops were noted in the caller.
  PlacedLoop loopWithKeyword(const llvm::DILocation *At);
  PlacedLoop loopAround(const llvm::DILocation *At);
  const WrittenLoop *threadedLoopWithTest(const llvm::DILocation *At);
  const WrittenFunction *function(const llvm::DISubprogram *Source);

  const WrittenSite *siteAt(const llvm::DILocation *At, Action Done);

  PositionKeys Keys;
  HeadingReader Headings;

private:
  void noteLoops(llvm::Function &F, const Mentions &Mentioned, FactSources &Sources);
  void notePositions(const llvm::Function &F, const llvm::LoopInfo &Info,
                     const llvm::DenseMap<const llvm::Loop *, const WrittenLoop *> &Written);
  void notePosition(const llvm::Instruction &I, const WrittenLoop *Around);
  template <typename Table> PlacedLoop find(const Table &Known, const llvm::DILocation *At);
  void noteTests(const llvm::Loop &Threaded, const WrittenLoop &Written);
  void noteCalls(const llvm::Function &F);
  void noteSites(llvm::Function &F, FactSources &Sources);

  std::deque<WrittenLoop> Loops;
  llvm::DenseSet<const llvm::DILocation *> InlinedEarly; // the keywords of such loops
  size_t LongestKeyword = 1;                             // in positions
  llvm::DenseMap<PositionKey, WrittenLoop *> ByKeyword;
  llvm::DenseMap<PositionKey, const WrittenLoop *> ByPosition, ThreadedByTest;
  llvm::DenseMap<PositionKey, WrittenFunction> Functions;
  llvm::DenseMap<PositionKey, WrittenSite> Sites;
};

bool hasLoops(const llvm::Function &F);

} // namespace mprof

#endif
