#include "pass/loops/WrittenCode.h"

#include "pass/prepare/Iterators.h"
#include "pass/prepare/SourceView.h"
#include "pass/survey/Survey.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace mprof {
namespace {

SetVector<const Function *> withCallees(ArrayRef<Function *> Functions) {
  SetVector<const Function *> Reached(Functions.begin(), Functions.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(*Reached[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction(); Callee && !Callee->isDeclaration())
          Reached.insert(Callee);
  return Reached;
}

const WrittenLoop *commonLoop(const WrittenLoop *A, const WrittenLoop *B) {
  for (; A; A = A->Parent)
    for (const WrittenLoop *Around = B; Around; Around = Around->Parent)
      if (Around == A)
        return A;
  return nullptr;
}

bool isUsers(const Function &F) {
  return !F.isDeclaration() && F.getSubprogram() && !isFromLibrary(F.getSubprogram()->getFile());
}

// The ways into and out of a loop, with their clean-ups, borrow the positions of its heading.
bool hasOwnPosition(const Instruction &I, const LoopInfo &Loops) {
  if (const auto *Jump = dyn_cast<BranchInst>(&I); Jump && Jump->isUnconditional()) {
    const llvm::Loop *L = Loops.getLoopFor(I.getParent());
    return L && L->getHeader() == Jump->getSuccessor(0);
  }
  return !I.isDebugOrPseudoInst() && !I.isLifetimeStartOrEnd() && !isa<PHINode, BitCastInst>(I);
}

} // namespace

bool hasLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  if (!F.isDeclaration())
    FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

void WrittenCode::note(Module &M, ArrayRef<Function *> Roots, FunctionAnalysisManager &Analyses) {
  if (Roots.empty())
    return;
  SetVector<const Function *> Wanted = withCallees(Roots);
  ValueToValueMapTy CopyOf;
  std::unique_ptr<Module> Draft = CloneModule(M, CopyOf, [&](const GlobalValue *Global) {
    return !isa<Function>(Global) || Wanted.count(cast<Function>(Global));
  });
  std::vector<Function *> Copies;
  MapVector<Function *, Mentions> WithLoops;
  for (const Function *F : Wanted) {
    Function *Copy = Copies.emplace_back(cast<Function>(CopyOf[F]));
    if (!Copy->getSubprogram() || !hasLoops(*Copy))
      continue;
    WithLoops[Copy] = findMentions(*Copy);
    if (rulesFor(*Copy).iterates_in_library)
      for (const llvm::Loop *L : Analyses.getResult<LoopAnalysis>(*Copy).getLoopsInPreorder())
        InlinedEarly.insert(L->getStartLoc());
  }
  prepareSourceView(Copies, Analyses);

  for (const Function &F : M)
    noteCalls(F);
  FactSources Sources = {Analyses, Keys, Headings, {}};
  for (auto &[F, Mentioned] : WithLoops)
    noteLoops(*F, Mentioned, Sources);
  for (Function *F : Copies)
    noteSites(*F, Sources);
  for (Function *F : Copies)
    Analyses.clear(*F, F->getName());
}

void WrittenCode::noteLoops(Function &F, const Mentions &Mentioned, FactSources &Sources) {
  auto &Info = Sources.Analyses.getResult<LoopAnalysis>(F);
  LoopDescriber Describer(F, Mentioned, Sources);
  DenseMap<const llvm::Loop *, const WrittenLoop *> Written;
  for (llvm::Loop *L : Info.getLoopsInPreorder()) {
    const WrittenLoop *Parent = Written.lookup(L->getParentLoop());
    const DILocation *Keyword = L->getStartLoc();
    Written[L] = Parent;
    if (getBooleanLoopAttribute(L, UnlistedLoop))
      continue;
    if (!Keyword || (Keyword->getInlinedAt() && !InlinedEarly.contains(Keyword)))
      continue; // an inlined loop is noted in its own function
    WrittenLoop &New = Loops.emplace_back(WrittenLoop{Describer.describe(*L), Parent});
    Written[L] = &New;
    LongestKeyword = std::max(LongestKeyword, chainOf(Keyword).size());
    if (isUsers(F) && !isFromLibrary(Keyword->getFile()))
      Functions[Keys.ofScope(F.getSubprogram())].Loops.push_back(&New);
    if (New.Facts.Flags & MPROF_SOURCE_TAKES_CHUNKS)
      continue; // it has the position of the loop that it serves
    if (New.Facts.Flags & MPROF_SOURCE_THREADED)
      noteTests(*L, New);
    if (auto [Entry, IsNew] = ByKeyword.try_emplace(Keys.of(chainOf(Keyword)), &New); !IsNew)
      Entry->second->IsAmbiguous = true;
  }
  notePositions(F, Info, Written);
}

void WrittenCode::notePositions(const Function &F, const LoopInfo &Info,
                                const DenseMap<const llvm::Loop *, const WrittenLoop *> &Written) {
  bool HasIterators = rulesFor(F).iterates_in_library;
  // A panic lies in no loop, but has the position of the access that was checked.
  df_iterator_default_set<const BasicBlock *> MayReturn;
  for (const BasicBlock &BB : F)
    if (HasIterators && isa<ReturnInst>(BB.getTerminator()))
      for ([[maybe_unused]] const BasicBlock *Before : inverse_depth_first_ext(&BB, MayReturn))
        ;
  for (const Instruction &I : instructions(F)) {
    const llvm::Loop *L = Info.getLoopFor(I.getParent());
    if (I.getDebugLoc() && hasOwnPosition(I, Info) &&
        (L || !HasIterators || MayReturn.count(I.getParent())))
      notePosition(I, Written.lookup(L));
  }
  // The call that makes an iterator has the same position as the calls that step it.
  for (const auto &[L, Own] : Written) {
    const BranchInst *Test = HasIterators ? testInHeading(*L) : nullptr;
    if (!Test || Own == Written.lookup(L->getParentLoop()))
      continue;
    PositionChain Chain = chainOf(Test->getDebugLoc());
    size_t Depth = chainOf(Own->Facts.Keyword).size();
    ByPosition[Keys.of(ArrayRef<const DILocation *>(Chain).take_back(Depth))] = Own;
  }
}

// Notes where an instruction is in its function, and in any inlined one that has a loop around it.
void WrittenCode::notePosition(const Instruction &I, const WrittenLoop *Around) {
  PositionChain Chain = chainOf(I.getDebugLoc());
  auto DepthOf = [](const WrittenLoop *L) { return L ? chainOf(L->Facts.Keyword).size() : 0; };
  for (size_t Depth = std::min(Chain.size(), std::max<size_t>(DepthOf(Around), 1)); Depth;
       --Depth) {
    while (DepthOf(Around) > Depth)
      Around = Around->Parent;
    auto Outer = ArrayRef<const DILocation *>(Chain).take_back(Depth);
    if (!Outer.front()->getLine() || (Depth > 1 && DepthOf(Around) != Depth))
      continue;
    if (auto [Entry, IsNew] = ByPosition.try_emplace(Keys.of(Outer), Around); !IsNew)
      Entry->second = commonLoop(Entry->second, Around);
  }
}

// The tests of a threaded loop, and of the loop that fetches its chunks, share their positions with
// the code that clang puts before them. So those positions lie in no loop, but identify this one.
void WrittenCode::noteTests(const llvm::Loop &Threaded, const WrittenLoop &Written) {
  auto Note = [&](const llvm::Loop &L) {
    if (const DILocation *Test = L.getHeader()->getTerminator()->getDebugLoc())
      ThreadedByTest[Keys.of(Test)] = &Written;
  };
  Note(Threaded);
  if (Written.Parent && Written.Parent->Facts.Flags & MPROF_SOURCE_TAKES_CHUNKS)
    Note(*Threaded.getParentLoop());
}

void WrittenCode::noteCalls(const Function &F) {
  if (!isUsers(F))
    return;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && I.getDebugLoc())
      if (const Function *Callee = Call->getCalledFunction(); Callee && isUsers(*Callee))
        Functions[Keys.ofScope(F.getSubprogram())].Calls.emplace_back(I.getDebugLoc(),
                                                                      Callee->getSubprogram());
}

void WrittenCode::noteSites(Function &F, FactSources &Sources) {
  auto &Info = Sources.Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Sources.Analyses.getResult<DominatorTreeAnalysis>(F);
  for (Instruction &I : instructions(F)) {
    if (!I.getDebugLoc() || !isa<LoadInst, StoreInst, MemIntrinsic>(I))
      continue;
    const llvm::Loop *L = Info.getLoopFor(I.getParent());
    WrittenSite New = {
        Sources.Halves.operatorOf(I),
        L && !(L->getLoopLatch() && Dominators.dominates(I.getParent(), L->getLoopLatch())), false};
    auto Note = [&](Action Done) {
      WrittenSite &Known =
          Sites.try_emplace(Keys.of(chainOf(I.getDebugLoc()), Done), New).first->second;
      Known.IsConditional |= New.IsConditional;
      Known.IsAmbiguous |= Known.Reduction != New.Reduction;
    };
    if (isa<LoadInst, MemTransferInst>(I))
      Note(actionOf(I, false));
    if (!isa<LoadInst>(I))
      Note(Action::Store);
  }
}

template <typename Table> PlacedLoop WrittenCode::find(const Table &Known, const DILocation *At) {
  PositionChain Chain = chainOf(At);
  for (Chain.truncate(std::min(Chain.size(), LongestKeyword)); !Chain.empty(); Chain.pop_back())
    if (auto Found = Known.find(Keys.of(Chain)); Found != Known.end())
      return {Found->second, Chain.back()->getInlinedAt()};
  return {};
}

PlacedLoop WrittenCode::loopWithKeyword(const DILocation *At) { return find(ByKeyword, At); }

PlacedLoop WrittenCode::loopAround(const DILocation *At) { return find(ByPosition, At); }

const WrittenLoop *WrittenCode::threadedLoopWithTest(const DILocation *At) {
  return ThreadedByTest.lookup(Keys.of(At));
}

const WrittenFunction *WrittenCode::function(const DISubprogram *Source) {
  auto Found = Functions.find(Keys.ofScope(Source));
  return Found == Functions.end() ? nullptr : &Found->second;
}

// The outermost function that knows the access has seen the most of what surrounds it.
const WrittenSite *WrittenCode::siteAt(const DILocation *At, Action Done) {
  for (PositionChain Chain = chainOf(At); !Chain.empty(); Chain.pop_back())
    if (auto Found = Sites.find(Keys.of(Chain, Done)); Found != Sites.end())
      return &Found->second;
  return nullptr;
}

} // namespace mprof
