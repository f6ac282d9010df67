#include "pass/copies/Witnesses.h"

using namespace llvm;

namespace mprof {
namespace {

// A function of the source, in one place to which it was inlined.
struct Inlining {
  const DISubprogram *Source;
  uint32_t FirstBlock;
};

class WitnessFinder {
public:
  explicit WitnessFinder(SourceLoops &Loops) : Loops(Loops), Keys(Loops.Code.Keys) {}

  DenseMap<uint32_t, uint32_t> run(const Plan &P) {
    for (uint32_t Index = 0; Index < P.Blocks.size(); ++Index)
      for (const Instruction &I : make_range(P.Blocks[Index].First->getIterator(),
                                             std::next(P.Blocks[Index].Last->getIterator())))
        noteTrace(I, Index);
    for (const Call &Each : P.Calls)
      if (const Function *Callee = Each.At->getCalledFunction(); Callee && Callee->getSubprogram())
        WithTrace.insert(Keys.ofScope(Callee->getSubprogram()));
    for (size_t Next = 0; Next < ByContext.size(); ++Next) {
      auto [Context, Inlined] = *(ByContext.begin() + ptrdiff_t(Next));
      addWithoutTrace(Context, Inlined);
    }
    return std::move(Witnesses);
  }

private:
  void noteTrace(const Instruction &I, uint32_t Block) {
    for (const DILocation *At : chainOf(I.getDebugLoc()))
      if (ByContext.insert({At->getInlinedAt(), {At->getScope()->getSubprogram(), Block}}).second)
        WithTrace.insert(Keys.ofScope(At->getScope()->getSubprogram()));
    for (uint32_t Source = I.isDebugOrPseudoInst() ? MPROF_NONE : Loops.around(I.getDebugLoc());
         Source != MPROF_NONE; Source = Loops.All[Source].Parent)
      Witnesses.try_emplace(Source, Block);
  }

  // The loops and callees of which no instruction is left.
  void addWithoutTrace(const DILocation *Context, Inlining Inlined) {
    const WrittenFunction *Written = Loops.Code.function(Inlined.Source);
    if (!Written)
      return;
    for (const WrittenLoop *Each : Written->Loops)
      Witnesses.try_emplace(Loops.numberOf(*Each, Context), Inlined.FirstBlock);
    for (auto [At, Callee] : Written->Calls)
      if (WithTrace.insert(Keys.ofScope(Callee)).second)
        ByContext.insert({inlined(At, Context), {Callee, Inlined.FirstBlock}});
  }

  SourceLoops &Loops;
  PositionKeys &Keys;
  DenseMap<uint32_t, uint32_t> Witnesses;
  MapVector<const DILocation *, Inlining> ByContext;
  DenseSet<PositionKey> WithTrace; // functions
};

} // namespace

DenseMap<uint32_t, uint32_t> findWitnesses(const Plan &P, SourceLoops &Loops) {
  return WitnessFinder(Loops).run(P);
}

} // namespace mprof
