#include "pass/flang/Marks.h"

#include "pass/flang/Columns.h"
#include "pass/flang/Symbols.h"
#include "pass/support/Compat.h"
#include "pass/support/SourceNames.h"
#include "pass/support/VariableNames.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace mprof::flang {
namespace {

constexpr StringLiteral ArrayLoopMark = "mprof.array", CounterMark = "mprof.counter",
                        TemporaryMark = "mprof.temporary", VersionMark = "mprof.version";

void mark(Instruction &I, StringRef Mark) { I.setMetadata(Mark, MDNode::get(I.getContext(), {})); }

// Flang calls every module FIRModule. Its front end takes the file as its last argument.
void nameSourceFile(Module &M) {
  if (!M.debug_compile_units().empty())
    M.setSourceFileName(pathOf((*M.debug_compile_units_begin())->getFile()));
  else if (auto Words = MemoryBuffer::getFileAsStream("/proc/self/cmdline"))
    M.setSourceFileName((*Words)->getBuffer().rtrim('\0').rsplit('\0').second);
}

// A counted loop tests how many iterations are left. That number is a phi, or lies in a temporary
// if the body has jumps. Null for any other loop.
const Value *iterationsLeft(const llvm::Loop &L, const VariableNames &Names) {
  const auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  const auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || Test->getPredicate() != ICmpInst::ICMP_SGT || !L.getLoopLatch() ||
      !PatternMatch::match(Test->getOperand(1), PatternMatch::m_Zero()))
    return nullptr;
  const Value *Left = Test->getOperand(0), *Slot = getLoadStorePointerOperand(Left);
  return isa<PHINode>(Left) || (isa_and_nonnull<AllocaInst>(Slot) && !Names.variableOf(Slot))
             ? Left
             : nullptr;
}

// It is the first store of the body, or in a loop with jumps the last.
StoreInst *findCounterStore(const llvm::Loop &L, const Value &Left) {
  auto IsStore = [](Instruction &I) { return isa<StoreInst>(I); };
  if (!isa<PHINode>(Left)) {
    auto Last = find_if(reverse(*L.getLoopLatch()), IsStore);
    return Last == L.getLoopLatch()->rend() ? nullptr : cast<StoreInst>(&*Last);
  }
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : make_filter_range(*BB, IsStore)) {
      const Value *Stored = I.getOperand(0);
      const auto *Phi =
          dyn_cast<PHINode>(isa<CastInst>(Stored) ? cast<User>(Stored)->getOperand(0) : Stored);
      if (Phi && Phi->getParent() == L.getHeader() && Phi->getType()->isIntegerTy() &&
          !isa<GetElementPtrInst>(I.getOperand(1)))
        return cast<StoreInst>(&I);
    }
  return nullptr;
}

class LoopMarker {
public:
  LoopMarker(Function &F, const VariableNames &Names, Statements &Source)
      : F(F), Names(Names), Source(Source), Loops(DominatorTree(F)) {}

  void run() {
    for (llvm::Loop *L : Loops.getLoopsInPreorder()) {
      const Value *Left = iterationsLeft(*L, Names);
      if (StoreInst *Counter = Left ? findCounterStore(*L, *Left) : nullptr)
        mark(*Counter, CounterMark);
      else if (Left)
        ArrayLoops.insert(L);
      if (Left && !ArrayLoops.count(L) && generalVersionOf(*L, Loops))
        mark(*L->getLoopPreheader()->getSinglePredecessor()->getTerminator(), VersionMark);
      if (!Left)
        moveToSharedLoop(*L);
    }
    LoopPositions Keywords = spreadStatements(F, Loops);
    for (llvm::Loop *L : Loops.getLoopsInPreorder())
      if (const DILocation *Keyword = Keywords.lookup(Chunked.count(L) ? L->getParentLoop() : L))
        addLoopID(*L, *Keyword);
  }

private:
  // The code that steps a loop of OpenMP has the position of the directive, or none.
  void moveToSharedLoop(llvm::Loop &L) {
    const DILocation *Own = L.getHeader()->getTerminator()->getDebugLoc(), *Near = Own;
    if (Own && Moved.count(Own) &&
        L.getParentLoop()->getHeader()->getTerminator()->getDebugLoc().get() == Own)
      return (void)Chunked.insert(&L);
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB)
        if (!Near && isa<StoreInst>(I))
          Near = I.getDebugLoc();
    unsigned Line = Near ? Source.sharedLoopAt(Near->getFile(), Near->getLine()) : 0;
    if (!Line)
      return;
    const DILocation *Keyword = DILocation::get(F.getContext(), Line, 1, Near->getScope());
    Moved.insert(Keyword);
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB)
        if (!I.getDebugLoc() || I.getDebugLoc().get() == Near)
          I.setDebugLoc(Keyword);
  }

  void addLoopID(llvm::Loop &L, const DILocation &Keyword) {
    const DILocation *End = &Keyword;
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB)
        if (const DILocation *At = I.getDebugLoc();
            At && At->getFile() == Keyword.getFile() &&
            std::pair(At->getLine(), At->getColumn()) > std::pair(End->getLine(), End->getColumn()))
          End = At;
    LLVMContext &Context = F.getContext();
    SmallVector<Metadata *> Properties = {nullptr, const_cast<DILocation *>(&Keyword),
                                          const_cast<DILocation *>(End)};
    if (MDNode *Old = L.getLoopID())
      for (const MDOperand &Property : drop_begin(Old->operands()))
        if (!isa_and_nonnull<DILocation>(Property))
          Properties.push_back(Property);
    if (ArrayLoops.count(&L))
      Properties.push_back(MDNode::get(Context, MDString::get(Context, ArrayLoopMark)));
    MDNode *ID = MDNode::getDistinct(Context, Properties);
    ID->replaceOperandWith(0, ID);
    L.setLoopID(ID);
  }

  Function &F;
  const VariableNames &Names;
  Statements &Source;
  LoopInfo Loops;
  SmallPtrSet<const llvm::Loop *, 8> ArrayLoops,
      Chunked; // the latter lie in a loop over their chunks
  SmallPtrSet<const DILocation *, 8> Moved;
};

// An atomic update has the position of its directive, or in flang 19 of the statement before that.
void placeAtomics(Function &F, Statements &Source) {
  for (Instruction &I : instructions(F))
    if (const DILocation *At = I.getDebugLoc(); At && I.isAtomic())
      if (unsigned Line = Source.atomicFrom(At->getFile(), At->getLine()))
        I.setDebugLoc(DILocation::get(F.getContext(), Line, At->getColumn(), At->getScope()));
}

void markTemporaries(Function &F, const VariableNames &Names) {
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I) && !Names.variableOf(&I) &&
        none_of(I.users(), [&](const User *Part) { return Names.variableOf(Part); }))
      mark(I, TemporaryMark);
}

// A variable that is typed implicitly has the line of its first use, and so would seem to belong to
// the loop there.
void declareBeforeUse(Function &F) {
  SmallDenseSet<unsigned, 32> LoopLines;
  for (BasicBlock &BB : drop_begin(F))
    for (Instruction &I : BB)
      if (I.getDebugLoc() && !I.isDebugOrPseudoInst())
        LoopLines.insert(I.getDebugLoc().getLine());
  unsigned FirstLine =
      LoopLines.empty() ? UINT_MAX : *std::min_element(LoopLines.begin(), LoopLines.end());
  DIBuilder Builder(*F.getParent());
  for (Instruction &I : F.getEntryBlock())
    forEachDebugVariable(I, [&](auto &Record, Value *, bool) {
      DILocalVariable *Old = Record.getVariable();
      if (Old->getLine() > FirstLine && !Old->isParameter())
        Record.setVariable(Builder.createAutoVariable(Old->getScope(), Old->getName(),
                                                      Old->getFile(), F.getSubprogram()->getLine(),
                                                      Old->getType()));
    });
}

// Flang 19 describes the variables of a common block as each procedure's own, and flang 22 as parts
// of a global. What no compile unit lists is not emitted.
void describeCommonBlocks(Function &F) {
  LLVMContext &Context = F.getContext();
  for (Instruction &I : F.getEntryBlock())
    forEachDebugVariable(I, [&](auto &Record, Value *Address, bool) {
      int64_t Offset = 0;
      if (!isa_and_nonnull<Constant>(Address) || !Address->getType()->isPointerTy())
        return;
      auto *Block = dyn_cast<GlobalVariable>(
          GetPointerBaseWithConstantOffset(Address, Offset, F.getParent()->getDataLayout()));
      if (!Block || hasPrefix(Block->getName(), "_Q"))
        return;
      DILocalVariable *Local = Record.getVariable();
      Block->addDebugInfo(
          DIBuilder(*F.getParent())
              .createGlobalVariableExpression(
                  Local->getScope(), Local->getName(), "", Local->getFile(), Local->getLine(),
                  Local->getType(), false, true,
                  DIExpression::get(Context, {dwarf::DW_OP_plus_uconst, uint64_t(Offset)})));
    });
}

} // namespace

void addMarks(Module &M, Statements &Source) {
  nameSourceFile(M);
  nameProcedures(M, Source);
  for (Function &F : M) {
    // These claim to lie on the file's first line. Without that they get their caller's.
    if (!F.isDeclaration() && isIntrinsicRoutine(F))
      stripDebugInfo(F);
    if (F.isDeclaration() || !F.getSubprogram())
      continue;
    declareBeforeUse(F);
    describeCommonBlocks(F);
    placeAtomics(F, Source);
    VariableNames Names(F);
    if (F.getSubprogram()->getUnit()->getEmissionKind() == DICompileUnit::FullDebug)
      markTemporaries(F, Names);
    LoopMarker(F, Names, Source).run();
  }
}

void keepGeneralVersions(Function &F) {
  unsigned Mark = F.getContext().getMDKindID(VersionMark);
  for (BasicBlock &BB : F)
    if (auto *Choice = dyn_cast<BranchInst>(BB.getTerminator());
        Choice && Choice->getMetadata(Mark)) {
      Choice->setMetadata(Mark, nullptr);
      Choice->setCondition(ConstantInt::getFalse(F.getContext()));
      ConstantFoldTerminator(&BB);
    }
}

bool isArrayOperation(const llvm::Loop &L) { return findOptionMDForLoop(&L, ArrayLoopMark); }

StoreInst *counterStoreOf(const llvm::Loop &L) {
  unsigned Mark = L.getHeader()->getContext().getMDKindID(CounterMark);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (I.getMetadata(Mark) &&
          none_of(L, [&](const llvm::Loop *Inner) { return Inner->contains(BB); }))
        return dyn_cast<StoreInst>(&I);
  return nullptr;
}

bool isTemporary(const AllocaInst &Slot) { return Slot.hasMetadata(TemporaryMark); }

} // namespace mprof::flang
