#include "pass/copies/Witnesses.h"

using namespace llvm;

namespace mprof {
namespace {

// A function of the source, in one place to which it was inlined.
struct Inlining {
  const DISubprogram *Source;
  uint32_t FirstBlock;
};

} // namespace

DenseMap<uint32_t, uint32_t> findWitnesses(const Plan &P, SourceLoops &Loops) {
  PositionKeys &Keys = Loops.Code.Keys;
  DenseMap<uint32_t, uint32_t> Witnesses;
  MapVector<const DILocation *, Inlining> ByContext;
  DenseSet<PositionKey> WithTrace; // functions
  for (uint32_t Index = 0; Index < P.Blocks.size(); ++Index)
    for (const Instruction &I : make_range(P.Blocks[Index].First->getIterator(),
                                           std::next(P.Blocks[Index].Last->getIterator()))) {
      for (const DILocation *At : chainOf(I.getDebugLoc()))
        if (ByContext.insert({At->getInlinedAt(), {At->getScope()->getSubprogram(), Index}}).second)
          WithTrace.insert(Keys.ofScope(At->getScope()->getSubprogram()));
      for (uint32_t Source = I.isDebugOrPseudoInst() ? MPROF_NONE : Loops.around(I.getDebugLoc());
           Source != MPROF_NONE; Source = Loops.All[Source].Parent)
        Witnesses.try_emplace(Source, Index);
    }
  for (const Call &Each : P.Calls)
    if (const Function *Callee = Each.At->getCalledFunction(); Callee && Callee->getSubprogram())
      WithTrace.insert(Keys.ofScope(Callee->getSubprogram()));

  for (size_t Next = 0; Next < ByContext.size(); ++Next) {
    auto [Context, Inlined] = *(ByContext.begin() + ptrdiff_t(Next));
    const WrittenFunction *Written = Loops.Code.function(Inlined.Source);
    if (!Written)
      continue;
    for (const WrittenLoop *Each : Written->Loops)
      Witnesses.try_emplace(Loops.numberOf(*Each, Context), Inlined.FirstBlock);
    for (auto [At, Callee] : Written->Calls)
      if (WithTrace.insert(Keys.ofScope(Callee)).second)
        ByContext.insert({inlined(At, Context), {Callee, Inlined.FirstBlock}});
  }
  return Witnesses;
}

} // namespace mprof
