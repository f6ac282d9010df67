#include "pass/survey/StackAllocations.h"

#include "pass/flang/Marks.h"
#include "pass/prepare/SourceView.h"
#include "pass/support/VariableNames.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <optional>

using namespace llvm;

namespace mprof {
namespace {

Instruction *afterAllocation(AllocaInst &Variable) {
  Instruction *At = &Variable;
  while (isa<AllocaInst>(At))
    At = At->getNextNode();
  return At;
}

// The compiler initialises a temporary each time that it evaluates its expression, so the use that
// comes before all others begins a new life.
Instruction *firstUse(AllocaInst &Temporary, const DominatorTree &Dominators) {
  SmallVector<Instruction *> Uses;
  // The optimiser may work out the address of a part long before it is used.
  for (SmallVector<Instruction *> Parts = {&Temporary}; !Parts.empty();)
    for (User *Use : Parts.pop_back_val()->users())
      (isa<GetElementPtrInst>(Use) ? Parts : Uses).push_back(cast<Instruction>(Use));
  if (Uses.empty())
    return nullptr;
  Instruction *First = Uses.front();
  for (Instruction *Other : Uses)
    if (Dominators.dominates(Other, First))
      First = Other;
  bool Leads =
      all_of(Uses, [&](auto *Use) { return Use == First || Dominators.dominates(First, Use); });
  return Leads && !isa<LoadInst, PHINode>(First) ? First : nullptr;
}

// Not everything gets lifetime markers, and nothing at -O0, but unoptimised code declares each
// variable where the source does.
Instruction *declaration(AllocaInst &Variable, const VariableNames &Names,
                         const DominatorTree &Dominators) {
  ArrayRef<Binding> Bindings = Names.bindingsOf(&Variable);
  const auto *Declared = find_if(Bindings, [](const Binding &B) { return B.IsAddress; });
  if (Declared == Bindings.end())
    return firstUse(Variable, Dominators);
  // A parameter is stored before it is declared.
  bool IsLocal =
      !Declared->Variable->isParameter() && Dominators.dominates(&Variable, Declared->At);
  return IsLocal && !isa<AllocaInst, PHINode>(Declared->At) ? Declared->At : nullptr;
}

bool declaresVariables(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return isAsWritten(F) && Source &&
         Source->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

} // namespace

std::vector<StackAllocation> findStackAllocations(Function &F, FunctionAnalysisManager &Analyses) {
  std::vector<StackAllocation> Allocations;
  SmallPtrSet<Value *, 16> Marked;
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : instructions(F)) {
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
    auto *Marker = dyn_cast<IntrinsicInst>(&I);
    if (!Marker || Marker->getIntrinsicID() != Intrinsic::lifetime_start)
      continue;
    Value *Variable = Marker->getArgOperand(Marker->arg_size() - 1)->stripPointerCasts();
    if (isa<AllocaInst>(Variable)) {
      Allocations.push_back({Marker, Variable});
      Marked.insert(Variable);
    }
  }

  std::optional<VariableNames> Names;
  if (!Variables.empty() && declaresVariables(F))
    Names.emplace(F);
  for (AllocaInst *Variable : Variables) {
    if (Marked.count(Variable) || Variable->use_empty() || Variable->isSwiftError())
      continue;
    Instruction *At = nullptr;
    if (flang::isTemporary(*Variable) && Variable->isStaticAlloca())
      At = firstUse(*Variable, Analyses.getResult<DominatorTreeAnalysis>(F));
    else if (Names && Variable->isStaticAlloca())
      At = declaration(*Variable, *Names, Analyses.getResult<DominatorTreeAnalysis>(F));
    Allocations.push_back({At ? At : afterAllocation(*Variable), Variable});
  }
  return Allocations;
}

} // namespace mprof
