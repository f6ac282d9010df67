#include "pass/describe/FortranData.h"

#include "memprof/library.h"
#include "pass/flang/Symbols.h"
#include "pass/support/Library.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

using flang::Designator;
using flang::Designators;

constexpr StringLiteral Temporary = "(array temporary)";
constexpr size_t MostDescriptors = 64;

bool callsRuntime(const CallBase &Call) {
  return Call.getCalledFunction() && flang::isIntrinsicRoutine(*Call.getCalledFunction());
}

// A routine of the runtime that allocates has its result as its first argument.
bool fillsDescriptor(const CallBase &Call) {
  return callsRuntime(Call) && library_traits(findLibraryCall(Call).Row) & LIBRARY_ALLOCATES;
}

// The only one of some arguments that has a name and passes a test.
Designator onlyNamed(const CallBase &Call, unsigned First, Designators &Finder,
                     function_ref<bool(const Value *)> Fits) {
  SmallVector<Designator, 2> Found;
  for (const Value *Passed : drop_begin(Call.args(), First))
    if (Passed->getType()->isPointerTy() && Fits(Passed))
      if (Designator Data = Finder.passedAs(Passed, *Call.getFunction()); !Data.Name.empty())
        Found.push_back(Data);
  return Found.size() == 1 ? Found.front() : Designator();
}

// The variable whose descriptor gets the result of malloc, by way of temporary ones.
Designator homeOf(const CallBase &Allocation, Designators &Finder) {
  const Function &F = *Allocation.getFunction();
  if (Designator Automatic = Finder.of(&Allocation, F); !Automatic.Name.empty())
    return Automatic;
  SmallSetVector<const Value *, 8> Holders;
  Holders.insert(&Allocation);
  for (size_t Next = 0; Next < Holders.size() && Next < MostDescriptors; ++Next)
    for (const User *By : Holders[Next]->users()) {
      const Value *Into = nullptr;
      if (isa<InsertValueInst, PHINode, SelectInst>(By) ||
          (isa<LoadInst>(By) && flang::isDescriptor(By->getType())))
        Holders.insert(By);
      else if (const auto *Store = dyn_cast<StoreInst>(By);
               Store && By->getOperand(0) == Holders[Next])
        Into = Store->getPointerOperand();
      else if (const auto *Copy = dyn_cast<MemTransferInst>(By);
               Copy && isa<AllocaInst>(Holders[Next]) && Copy->getRawSource() == Holders[Next])
        Into = Copy->getRawDest();
      if (Designator Home = Into ? Finder.describedBy(Into, F) : Designator(); !Home.Name.empty())
        return Home;
      if (isa_and_nonnull<AllocaInst>(Into))
        Holders.insert(Into);
    }
  return {};
}

// A procedure that allocates a dummy argument does so for its caller.
Receiver keptIn(const Designator &Home) {
  if (Home.Name.empty())
    return {MPROF_RECEIVER_KEEPS, Temporary.str()};
  bool IsDummy = isa<Argument>(Home.Root) && !Home.IsComponent;
  return {IsDummy ? MPROF_RECEIVER_HANDS_ON : MPROF_RECEIVER_KEEPS, Home.Name};
}

Receiver receiverOf(const CallBase &Call, Designators &Finder) {
  const Function &F = *Call.getFunction();
  StringRef Callee = Call.getCalledOperand()->getName();
  // Without the names of variables, any block would pass for a temporary.
  bool HasNames = F.getSubprogram() &&
                  F.getSubprogram()->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
  Designator Home;
  if (Callee == "malloc")
    Home = homeOf(Call, Finder);
  else if (fillsDescriptor(Call))
    Home = Finder.describedBy(Call.getArgOperand(0), F);
  else if (!callsRuntime(Call))
    Home = onlyNamed(Call, 0, Finder, [&](const Value *Passed) {
      return Finder.isDescriptor(Finder.of(Passed, F));
    });
  if (Callee.contains("CopyInAssign"))
    if (Designator Original = Finder.describedBy(Call.getArgOperand(1), F); !Original.Name.empty())
      return {MPROF_RECEIVER_KEEPS, "(copy of " + Original.Name + ")"};
  bool Allocates = Callee == "malloc" || fillsDescriptor(Call);
  return !Home.Name.empty() || (Allocates && HasNames) ? keptIn(Home) : Receiver();
}

} // namespace

Designator dataOf(const Site &Access, Designators &Finder) {
  const Function &F = *Access.At->getFunction();
  if (Access.How != Shape::Library)
    return Access.Pointer ? Finder.of(Access.Pointer, F) : Designator();
  const auto &Call = *cast<CallBase>(Access.At);
  if (!callsRuntime(Call))
    return {};
  bool HasResult = fillsDescriptor(Call) || Call.getCalledOperand()->getName().contains("CopyOut");
  if (Access.Row.kind == MPROF_SITE_STORE)
    return Finder.passedAs(Call.getArgOperand(0), F);
  return onlyNamed(Call, HasResult, Finder, [](const Value *) { return true; });
}

FortranData::Named FortranData::describe(const Designator &Place, Designators &Finder) {
  return {Place.Name, Finder.selectionAt(Place),
          isa_and_nonnull<GlobalVariable>(Place.Root) && !Place.IsIndirect};
}

FortranData::FortranData(Module &M) : Types(M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram())
      continue;
    Designators Finder(Types);
    for (const Instruction &I : instructions(F)) {
      if (!I.getDebugLoc())
        continue;
      auto Note = [&](bool IsStore, const Value *Address) {
        Named Found = describe(Finder.of(Address, F), Finder);
        auto [Entry, IsNew] =
            Accesses[IsStore].try_emplace(writtenPositionOf(*I.getDebugLoc()), Found);
        if (!IsNew && Entry->second.Name != Found.Name)
          Entry->second = {};
      };
      if (const Value *Address = getLoadStorePointerOperand(&I))
        Note(isa<StoreInst>(I), Address);
      else if (const auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(I))
        Receivers.add(*Call, receiverOf(*Call, Finder));
    }
  }
}

void FortranData::name(Plan &P) const {
  Designators Finder(Types);
  DenseMap<const flang::DerivedType *, uint32_t> FirstField;
  auto FieldOf = [&](flang::Selection Selected) -> uint32_t {
    const flang::DerivedType &Element = *Selected.Element;
    auto [First, IsNew] = FirstField.try_emplace(&Element, P.Fields.size());
    for (const flang::Component &Part : Element.Components)
      if (IsNew)
        P.Fields.push_back({P.Strings.add(Element.Name), P.Strings.add(Part.Name),
                            uint32_t(Element.Size), uint32_t(Part.Offset), uint32_t(Part.Size),
                            false});
    return First->second + (Selected.Part - Element.Components.data());
  };
  for (Site &S : P.Sites) {
    if (S.Row.kind == MPROF_SITE_STACK_ALLOCATE)
      continue;
    Named Found;
    if (S.At->getDebugLoc() && S.How != Shape::Library && S.How != Shape::Range)
      Found =
          Accesses[S.Row.kind == MPROF_SITE_STORE].lookup(writtenPositionOf(*S.At->getDebugLoc()));
    if (Found.Name.empty())
      Found = describe(dataOf(S, Finder), Finder);
    S.Row.variable = P.Strings.add(Found.Name);
    S.Row.flags |= MPROF_SITE_TYPED | (Found.IsGlobal ? MPROF_SITE_GLOBAL : 0);
    if (!Found.Selected.Element || Found.Selected.Element->Size > UINT32_MAX ||
        S.How == Shape::Library)
      continue;
    S.Row.structure = P.Strings.add(Found.Selected.Element->Name);
    if (S.How != Shape::Range)
      S.Row.field = FieldOf(Found.Selected);
  }
  for (Call &C : P.Calls) {
    Receiver Found = Receivers.find(*C.At, [&](const DILocation *At) {
      Receiver Optimised =
          !At || At == C.At->getDebugLoc() ? receiverOf(*C.At, Finder) : Receiver();
      Optimised.At = At;
      return Optimised;
    });
    C.Row.receiver = rowOf(Found, C, P);
  }
}

} // namespace mprof
