#include "pass/describe/Nests.h"

#include "pass/describe/NestParts.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr const char *NestTag = "mprof.nest";

bool areInputsAt(const NestModel &Model, const Instruction &At, const DominatorTree &Dominators) {
  return all_of(Model.Inputs, [&](Value *Input) {
    const auto *I = dyn_cast_or_null<Instruction>(Input);
    return I ? I->getParent() && I->getFunction() == At.getFunction() &&
                   Dominators.dominates(I, &At)
             : Input != nullptr;
  });
}

uint32_t addTables(Plan &P, const NestModel &Model) {
  uint32_t FirstPart = P.Parts.size(), FirstTerm = P.Terms.size();
  auto Moved = [](uint32_t Index, uint32_t By) { return Index == MPROF_NONE ? Index : Index + By; };
  for (mprof_term Term : Model.Terms) {
    Term.first += Term.kind >= MPROF_TERM_LOAD ? FirstTerm : 0;
    Term.second += Term.kind > MPROF_TERM_LOAD ? FirstTerm : 0;
    P.Terms.push_back(Term);
  }
  for (const auto &[Row, At, Name] : Model.Parts)
    P.Parts.push_back({Row.kind, Row.flags, Moved(Row.parent, FirstPart),
                       Row.kind == MPROF_PART_LOOP ? P.placeOfLoop(At.get()) : P.place(At.get()),
                       P.Strings.add(Name), Moved(Row.start, FirstTerm),
                       Moved(Row.extent, FirstTerm), Row.latency});
  return FirstPart;
}

} // namespace

void Nests::note(Function &F, FunctionAnalysisManager &Analyses) {
  if (!F.getSubprogram() || Analyses.getResult<LoopAnalysis>(F).empty())
    return;
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  // Our own, since what the optimiser's answers can depend on what it was asked before.
  ScalarEvolution SE(F, Analyses.getResult<TargetLibraryAnalysis>(F),
                     Analyses.getResult<AssumptionAnalysis>(F),
                     Analyses.getResult<DominatorTreeAnalysis>(F), Loops);
  VariableNames Names(F);
  for (SmallVector<llvm::Loop *> Roots(Loops.begin(), Loops.end()); !Roots.empty();) {
    llvm::Loop *Root = Roots.pop_back_val();
    if (std::optional<NestModel> Model = modelNest(*Root, Loops, SE, Names)) {
      addStringMetadataToLoop(Root, NestTag, Models.size());
      Models.push_back(std::move(*Model));
    } else {
      append_range(Roots, *Root);
    }
  }
}

void Nests::describe(Plan &P, FunctionAnalysisManager &Analyses) const {
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(P.F);
  DenseMap<size_t, uint32_t> RootOfModel; // a vectorised loop has several copies
  for (uint32_t Index = 0; Index < P.Loops.size(); Index++) {
    const llvm::Loop &L = *P.Loops[Index].Source;
    auto Tag = getOptionalIntLoopAttribute(&L, NestTag);
    BasicBlock *Preheader = L.getLoopPreheader();
    if (!Tag || size_t(*Tag) >= Models.size() ||
        !areInputsAt(Models[*Tag], *Preheader->getTerminator(), Dominators))
      continue;
    const NestModel &Model = Models[*Tag];
    auto [Root, IsNew] = RootOfModel.try_emplace(*Tag);
    if (IsNew)
      Root->second = addTables(P, Model);
    P.NestEntries.push_back(
        {Index, Root->second, Preheader, {Model.Inputs.begin(), Model.Inputs.end()}});
  }
}

} // namespace mprof
