#include "pass/describe/NestParts.h"

#include "pass/describe/Accumulators.h"
#include "pass/describe/NestTerms.h"
#include "pass/support/Compat.h"
#include "pass/support/Library.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t MostUsersFollowed = 32;

bool isWrittenWithin(const DILocation *At, const llvm::Loop &L) {
  llvm::Loop::LocRange Range = L.getLocRange();
  const DILocation *Start = Range.getStart(), *End = Range.getEnd();
  auto Position = [](const DILocation *Of) { return std::pair(Of->getLine(), Of->getColumn()); };
  // All that one macro expands to has the same position.
  if (!Start || !End || Position(Start) == Position(End))
    return false;
  while (At && At->getInlinedAt() != Start->getInlinedAt())
    At = At->getInlinedAt();
  return At && Position(Start) <= Position(At) && Position(At) <= Position(End);
}

// Whether all that is computed from a value ends up in a loop.
bool isOnlyFor(Instruction &I, const llvm::Loop &L) {
  SmallSetVector<Instruction *, 8> Values;
  Values.insert(&I);
  for (size_t Index = 0; Index < Values.size(); Index++) {
    if (Values[Index]->use_empty() || Index == MostUsersFollowed)
      return false;
    for (User *By : Values[Index]->users())
      if (!L.contains(cast<Instruction>(By)))
        Values.insert(cast<Instruction>(By));
  }
  return true;
}

// The optimiser moves accesses out of loops. A store keeps its position, and a load loses it.
const llvm::Loop *homeOf(Instruction &I, const llvm::Loop *Around) {
  bool HasLine = I.getDebugLoc() && I.getDebugLoc().getLine();
  for (const llvm::Loop *Inner : *Around)
    if (HasLine ? isWrittenWithin(I.getDebugLoc(), *Inner) : isOnlyFor(I, *Inner))
      return homeOf(I, Inner);
  return Around;
}

// The one block that tests whether to go on, or null. A check that ends in a throw is no such test.
BasicBlock *onlyTestOf(const llvm::Loop &L) {
  SmallVector<llvm::Loop::Edge> Exits;
  L.getExitEdges(Exits);
  erase_if(Exits, [](const llvm::Loop::Edge &Exit) {
    const Instruction *End = Exit.second->getTerminator();
    return Exit.second->isEHPad() || isa<UnreachableInst>(End) ||
           (isa<InvokeInst>(End) && cast<InvokeInst>(End)->doesNotReturn());
  });
  return Exits.size() == 1 ? const_cast<BasicBlock *>(Exits[0].first) : nullptr;
}

// Whether the OpenMP runtime has just been asked for this thread's part of the loop.
bool isSharedOut(const llvm::Loop &L) {
  constexpr unsigned FurthestBlock = 4;
  SmallSetVector<const BasicBlock *, 8> Before;
  Before.insert(L.getLoopPredecessor());
  for (size_t Index = 0; Index < std::min<size_t>(Before.size(), FurthestBlock); Index++) {
    for (const Instruction &I : *Before[Index])
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (StringRef Name = Call->getCalledOperand()->getName();
            hasPrefix(Name, "__kmpc_for_static_init") || hasPrefix(Name, "__kmpc_dispatch_next"))
          return true;
    Before.insert(pred_begin(Before[Index]), pred_end(Before[Index]));
  }
  return false;
}

class Modeller {
public:
  Modeller(llvm::Loop &Root, LoopInfo &Loops, ScalarEvolution &SE, const VariableNames &Names)
      : Root(Root), Loops(Loops), SE(SE), Names(Names), Terms(Root, Loops, SE) {}

  std::optional<NestModel> run() {
    LoopBlocksRPO Blocks(&Root);
    Blocks.perform(&Loops);
    for (BasicBlock *BB : Blocks) {
      const llvm::Loop *L = Loops.getLoopFor(BB);
      if (L->getLoopDepth() - Root.getLoopDepth() >= MPROF_DEEPEST_NEST || !L->getLoopLatch() ||
          !L->getLoopPredecessor() || PartCount > MPROF_MOST_NEST_PARTS)
        return std::nullopt;
      if (L->getHeader() == BB)
        addLoop(*L);
      if (Bodies[&Root].Heading.Row.flags & MPROF_PART_IRREGULAR)
        return std::nullopt;
      for (Instruction &I : *BB)
        addInstruction(I, *L);
    }
    if (!Terms.UsesRootCounter || Terms.IsHiddenByRoot || PartCount > MPROF_MOST_NEST_PARTS)
      return std::nullopt;
    NestModel Model = {{}, std::move(Terms.Terms), {Terms.Inputs.begin(), Terms.Inputs.end()}};
    flatten(Root, MPROF_NONE, Model.Parts);
    return Model;
  }

private:
  struct Item {
    NestModel::Part Part;
    const llvm::Loop *Inner; // instead of a part
  };
  struct Body {
    NestModel::Part Heading;
    std::vector<Item> Items;
  };

  static NestModel::Part makePart(mprof_part_kind Kind, DebugLoc At, uint32_t Start,
                                  uint32_t Extent) {
    uint32_t Flags = Start == MPROF_NONE || Extent == MPROF_NONE ? MPROF_PART_IRREGULAR : 0;
    return {{Kind, Flags, MPROF_NONE, 0, 0, Start, Extent, 0}, std::move(At), ""};
  }

  void append(const llvm::Loop &L, Item New) {
    Bodies[&L].Items.push_back(std::move(New));
    PartCount++;
  }

  void flag(const llvm::Loop &L, mprof_part_flag Flag) { Bodies[&L].Heading.Row.flags |= Flag; }

  void addLoop(const llvm::Loop &L) {
    BasicBlock *Only = onlyTestOf(L), *Test = Only ? Only : L.getLoopLatch();
    NestTerms::Bounds Bounds = {MPROF_NONE, MPROF_NONE};
    if (L.isLoopExiting(Test) && Loops.getLoopFor(Test) == &L)
      Bounds = Terms.boundsOf(L, *Test);
    Bodies[&L].Heading = makePart(MPROF_PART_LOOP, L.getStartLoc(), Bounds.Start, Bounds.Trips);
    if (!Only)
      flag(L, MPROF_PART_OPAQUE);
    if (&L == &Root && isSharedOut(L))
      flag(L, MPROF_PART_THREADED);
    if (&L != &Root)
      append(*L.getParentLoop(), {{}, &L});
    for (PHINode &Phi : L.getHeader()->phis())
      addPhi(Phi, L);
  }

  StringRef nameOf(const Value *V) const {
    StringRef Name = Names.nameOf(V);
    return isInternalName(Name) ? "" : Name;
  }

  void addPhi(PHINode &Phi, const llvm::Loop &L) {
    if (SE.isSCEVable(Phi.getType()) && !isa<SCEVUnknown>(SE.getSCEV(&Phi))) {
      StringRef &Counter = Bodies[&L].Heading.Name;
      Counter = Counter.empty() ? nameOf(&Phi) : Counter;
      return;
    }
    Value *First = Phi.getIncomingValueForBlock(L.getLoopPredecessor());
    if (!Names.variableOf(&Phi) && (reloadBehind(Phi, L, SE) || restoreLoad(Phi, First, L)))
      return;
    NestModel::Part Scalar = makePart(MPROF_PART_SCALAR, L.getStartLoc(), 0, 0);
    bool GoesOn = isa<PHINode>(First) && Root.contains(cast<PHINode>(First));
    Scalar.Row.flags = accumulationOf(Phi, L) | (GoesOn ? 0 : MPROF_PART_FRESH);
    Scalar.Row.latency = latencyFrom(Phi, Phi.getIncomingValueForBlock(L.getLoopLatch()), L);
    Scalar.Name = nameOf(&Phi);
    append(L, {Scalar, nullptr});
  }

  // The optimiser turns a load into a phi if the previous iteration loaded or stored its value.
  bool restoreLoad(PHINode &Phi, Value *First, const llvm::Loop &L) {
    auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    Instruction *Previous = Next ? accessOf(*Next, L) : nullptr;
    if (!Previous)
      return false;
    const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(Previous));
    if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(Address); Steps && Steps->getLoop() == &L)
      Address = SE.getMinusSCEV(Address, Steps->getStepRecurrence(SE));
    addAccess(MPROF_PART_LOAD, *Previous, L, Address, sizeOf(Phi.getType()),
              latencyFrom(Phi, Next, L));
    if (&L != &Root && !isa<LoadInst, PHINode>(First))
      flag(*L.getParentLoop(), MPROF_PART_INITIALISES);
    return true;
  }

  // The access by which the source of a loop loads or stores a value, or null.
  Instruction *accessOf(Instruction &Moved, const llvm::Loop &L) {
    if (isa<LoadInst>(Moved))
      return L.contains(&Moved) ? &Moved : nullptr;
    SmallSetVector<Value *, 4> Copies;
    Copies.insert(&Moved);
    for (size_t Index = 0; Index < Copies.size(); Index++)
      for (User *By : Copies[Index]->users()) {
        auto *I = cast<Instruction>(By);
        if (isa<PHINode>(I) && Root.contains(I) && !L.contains(I))
          Copies.insert(I);
        if (isa<StoreInst>(I) && I->getOperand(0) == Copies[Index] && Root.contains(I) &&
            L.contains(homeOf(*I, Loops.getLoopFor(I->getParent()))))
          return I;
      }
    return nullptr;
  }

  uint32_t sizeOf(Type *Moved) {
    return Terms.constant(
        int64_t(Root.getHeader()->getModule()->getDataLayout().getTypeStoreSize(Moved)));
  }

  void addAccess(mprof_part_kind Kind, Instruction &I, const llvm::Loop &Home, const SCEV *Address,
                 uint32_t Size, uint32_t Latency) {
    NestModel::Part Access = makePart(Kind, I.getDebugLoc(), Terms.of(Address, Home), Size);
    Access.Row.latency = Latency;
    append(Home, {Access, nullptr});
  }

  void addInstruction(Instruction &I, const llvm::Loop &L) {
    if (!I.mayReadOrWriteMemory())
      return;
    auto Add = [&](mprof_part_kind Kind, Value *Pointer, uint32_t Size) {
      addAccess(Kind, I, *homeOf(I, &L), SE.getSCEVAtScope(Pointer, &L), Size,
                L.isInnermost() ? latencyFrom(I, nullptr, L) : 0);
    };
    auto *Call = dyn_cast<CallBase>(&I);
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      Add(MPROF_PART_LOAD, Load->getPointerOperand(), sizeOf(Load->getType()));
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Add(MPROF_PART_STORE, Store->getPointerOperand(), sizeOf(Store->getOperand(0)->getType()));
    } else if (auto *Range = dyn_cast<MemIntrinsic>(&I)) {
      uint32_t Size = Terms.of(SE.getSCEV(Range->getLength()), L);
      if (auto *Copy = dyn_cast<MemTransferInst>(Range))
        Add(MPROF_PART_LOAD, Copy->getRawSource(), Size);
      Add(MPROF_PART_STORE, Range->getRawDest(), Size);
    } else if (!Call || !isHarmless(*Call)) {
      flag(L, MPROF_PART_OPAQUE);
    }
    if (I.isAtomic() || I.isVolatile())
      flag(L, MPROF_PART_OPAQUE);
  }

  static bool isHarmless(const CallBase &Call) {
    const auto *Builtin = dyn_cast<IntrinsicInst>(&Call);
    return touchesNoMemory(Call) || (Builtin && (Builtin->isAssumeLikeIntrinsic() ||
                                                 Builtin->getIntrinsicID() == Intrinsic::prefetch));
  }

  void flatten(const llvm::Loop &L, uint32_t Parent, std::vector<NestModel::Part> &Parts) {
    uint32_t Own = Parts.size();
    Body &Found = Bodies.find(&L)->second;
    llvm::stable_sort(Found.Items, [](const Item &A, const Item &B) {
      return A.Part.Row.kind == MPROF_PART_SCALAR && B.Part.Row.kind != MPROF_PART_SCALAR;
    });
    Parts.emplace_back(Found.Heading).Row.parent = Parent;
    for (const Item &Each : Found.Items)
      if (Each.Inner)
        flatten(*Each.Inner, Own, Parts);
      else
        Parts.emplace_back(Each.Part).Row.parent = Own;
  }

  llvm::Loop &Root;
  LoopInfo &Loops;
  ScalarEvolution &SE;
  const VariableNames &Names;
  NestTerms Terms;
  DenseMap<const llvm::Loop *, Body> Bodies;
  size_t PartCount = 1;
};

} // namespace

std::optional<NestModel> modelNest(llvm::Loop &Root, LoopInfo &Loops, ScalarEvolution &SE,
                                   const VariableNames &Names) {
  return Modeller(Root, Loops, SE, Names).run();
}

} // namespace mprof
