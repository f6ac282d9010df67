#include "pass/describe/OwnerFlow.h"

#include "pass/support/Compat.h"
#include "pass/support/RustSymbols.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t MostHolders = 96;
constexpr uint64_t PointerSize = 8;

bool holdsPointer(const Type *Of) {
  return Of->isPointerTy() || (Of->isStructTy() && any_of(Of->subtypes(), holdsPointer));
}

bool callsLibrary(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isIntrinsic())
    return false;
  if (const DISubprogram *Source = Callee->getSubprogram())
    return isFromLibrary(Source->getFile());
  std::string Path = rustPath(Callee->getName());
  return hasPrefix(Path, "__rust_") || isLibraryScope(StringRef(Path).ltrim('<').split("::").first);
}

// A method of a file, a socket or another reader.
bool isInputOrOutput(const CallBase &Call) {
  std::string Path = rustPath(Call.getCalledFunction()->getName());
  return StringRef(Path).contains("std::io::") || hasPrefix(Path, "std::fs::");
}

// A reference, a slice or a number owns nothing.
bool mayOwn(const DIType *Type) {
  return Type && !isa<DIBasicType>(Type) && !hasPrefix(Type->getName(), "&");
}

int64_t offsetOf(Type *Whole, ArrayRef<unsigned> Indices, const DataLayout &Layout) {
  auto *Struct = dyn_cast<StructType>(Whole);
  return Struct ? int64_t(Layout.getStructLayout(Struct)->getElementOffset(Indices[0])) : 0;
}

// Such as ".rows.cells": the members that hold some bytes of a value. A struct of the user's that
// is no larger than its one member is taken whole, since the function that made it names that.
std::string membersAround(const DIType *Type, int64_t Start, uint64_t Size, bool IsLibrarys) {
  if (!Type || isLibraryType(Type) || (!IsLibrarys && Type->getSizeInBits() / 8 <= Size))
    return "";
  for (const Member &Each : membersOf(Type))
    if (int64_t Within = Start - int64_t(Each.Offset); Within >= 0 && Within + Size <= Each.Size)
      return (isInternalName(Each.Name) ? "" : "." + Each.Name.str()) +
             membersAround(Each.Type, Within, Size, IsLibrarys);
  return "";
}

const DILocation *outermost(const DILocation *At) {
  return At->getInlinedAt() ? outermost(At->getInlinedAt()) : At;
}

const DILocation *innermostOfUser(const DILocation *At) {
  while (At && isFromLibrary(At->getScope()->getSubprogram()->getFile()))
    At = At->getInlinedAt();
  return At;
}

bool isInlinedWithin(const DILocation *Inner, const DILocation *Outer) {
  return Inner && (Inner->getInlinedAt() == Outer || isInlinedWithin(Inner->getInlinedAt(), Outer));
}

} // namespace

OwnerFlow::OwnerFlow(Function &F)
    : F(F), Layout(F.getParent()->getDataLayout()), Names(F), Paths(Layout, Names) {}

void OwnerFlow::add(Holder New) {
  if (Holders.size() < MostHolders && none_of(Holders, [&](const Holder &Known) {
        return Known.In == New.In && Known.IsMemory == New.IsMemory && Known.Start == New.Start;
      }))
    Holders.push_back(New);
}

// `Moved.Start` counts from the address.
void OwnerFlow::addMemory(const Value *Address, Holder Moved) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
  Moved.In = Address->stripAndAccumulateConstantOffsets(Layout, Offset, /*AllowNonInbounds=*/true);
  Moved.IsMemory = true;
  Moved.Start += Offset.getSExtValue();
  const auto *Given = dyn_cast<Argument>(Moved.In);
  if (isa<AllocaInst>(Moved.In) || (Given && Given->hasStructRetAttr()))
    add(Moved);
  else if (Found.Name.empty() && Found.Role == MPROF_RECEIVER_KEEPS)
    Found = {MPROF_RECEIVER_KEEPS, Paths.resolveMember(Address).Name, MPROF_STORAGE_TYPED,
             innermostOfUser(Position)};
}

bool OwnerFlow::isCollection(const Value *Address) {
  AccessPath Path = Paths.resolve(Address);
  const DIScope *Outermost = Path.Type;
  while (Outermost && Outermost->getScope())
    Outermost = Outermost->getScope();
  return Outermost && Outermost->getName() == "alloc" && !Path.Name.empty();
}

// The `self` of a method such as `push`, or null. Without debug information for the callee, that
// is the first argument of whatever can return no block.
const Value *OwnerFlow::containerFilledBy(const CallBase &Call) {
  unsigned First = Call.hasStructRetAttr();
  if (!callsLibrary(Call) || First >= Call.arg_size() ||
      !Call.getArgOperand(First)->getType()->isPointerTy())
    return nullptr;
  const Value *Self = Call.getArgOperand(First);
  // As in `file.read_to_end(&mut bytes)`.
  if (!First && isInputOrOutput(Call))
    for (const Value *Given : drop_begin(Call.args()))
      if (isa<AllocaInst>(Given) && isCollection(Given))
        return Given;
  if (!First && !holdsPointer(Call.getType()))
    return Self;
  const DISubprogram *Source = Call.getCalledFunction()->getSubprogram();
  if (!Source || Source->getType()->getTypeArray().size() < 2)
    return nullptr;
  const DIType *Type = Source->getType()->getTypeArray()[1];
  // An iterator gives what it makes to its caller.
  bool IsChanged =
      Type && hasPrefix(Type->getName(), "&mut ") && Source->getName().split('<').first != "next";
  return IsChanged && !Paths.resolve(Self).Name.empty() ? Self : nullptr;
}

void OwnerFlow::addOutputOf(const CallBase &Call) {
  bool IsLibrarys = callsLibrary(Call);
  if (const Value *Container = containerFilledBy(Call))
    addMemory(Container, {nullptr, true, 0, 2 * PointerSize, true, false});
  else if (Call.hasStructRetAttr())
    addMemory(Call.getArgOperand(0),
              {nullptr, true, 0,
               Layout.getTypeStoreSize(Call.getAttributes().getParamStructRetType(0)), IsLibrarys,
               false});
  else if (holdsPointer(Call.getType()))
    add({&Call, false, 0, Layout.getTypeStoreSize(Call.getType()), IsLibrarys, false});
}

// Of the functions that the call was inlined into, the outermost has the best name.
void OwnerFlow::name(Holder &Held) {
  for (const Binding &B : Names.bindingsOf(Held.In)) {
    const DILocation *At = Position;
    while (At && At->getInlinedAt() != B.Location->getInlinedAt())
      At = At->getInlinedAt();
    if (!At || B.IsAddress != Held.IsMemory || Names.isInternal(*B.Variable) ||
        !mayOwn(B.Variable->getType()))
      continue;
    Held.IsNamed = !At->getInlinedAt();
    if (Found.Role == MPROF_RECEIVER_KEEPS && (Found.Name.empty() || isInlinedWithin(Found.At, At)))
      Found = {MPROF_RECEIVER_KEEPS,
               B.Variable->getName().str() + membersAround(B.Variable->getType(),
                                                           Held.Start + int64_t(B.Offset),
                                                           Held.Size, Held.IsLibrarys),
               MPROF_STORAGE_TYPED, At};
  }
}

void OwnerFlow::noteReturn(const Holder &Held) {
  DITypeRefArray Signature = F.getSubprogram()->getType()->getTypeArray();
  const DIType *Result = Signature.size() ? Signature[0] : nullptr;
  if (Found.Role == MPROF_RECEIVER_FILLS || !mayOwn(Result))
    return;
  std::string Members = membersAround(Result, Held.Start, Held.Size, Held.IsLibrarys);
  Found = {Members.empty() ? MPROF_RECEIVER_HANDS_ON : MPROF_RECEIVER_FILLS,
           Members.empty() ? Found.Name : Members.substr(1), MPROF_STORAGE_TYPED,
           outermost(Position)};
}

void OwnerFlow::followValue(const Holder &Held) {
  for (const User *By : Held.In->users()) {
    Holder Next = Held;
    Next.In = By;
    if (const auto *Store = dyn_cast<StoreInst>(By)) {
      if (Store->getValueOperand() == Held.In)
        addMemory(Store->getPointerOperand(), Held);
    } else if (const auto *Part = dyn_cast<ExtractValueInst>(By)) {
      Next.Start -= offsetOf(Held.In->getType(), Part->getIndices(), Layout);
      if (holdsPointer(Part->getType()))
        add(Next);
    } else if (const auto *Whole = dyn_cast<InsertValueInst>(By)) {
      if (Whole->getInsertedValueOperand() == Held.In)
        Next.Start += offsetOf(Whole->getType(), Whole->getIndices(), Layout);
      add(Next);
    } else if (isa<PHINode, SelectInst, BitCastInst>(By)) {
      add(Next);
    } else if (isa<ReturnInst>(By)) {
      noteReturn(Held);
    } else if (const auto *Call = dyn_cast<CallBase>(By);
               Call && !Held.IsNamed && callsLibrary(*Call)) {
      addOutputOf(*Call);
    }
  }
}

// `Address` lies `Offset` bytes into the memory.
void OwnerFlow::followMemory(const Holder &Held, const Value *Address, int64_t Offset) {
  Holder Next = Held;
  Next.Start -= Offset;
  auto Overlaps = [&](uint64_t Size) {
    return Next.Start < int64_t(Size) && Next.Start + int64_t(Held.Size) > 0;
  };
  for (const User *By : Address->users()) {
    APInt Step(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
    if (isa<BitCastInst>(By) ||
        (isa<GEPOperator>(By) && cast<GEPOperator>(By)->accumulateConstantOffset(Layout, Step))) {
      followMemory(Held, By, Offset + Step.getSExtValue());
    } else if (isa<LoadInst>(By)) {
      if (!holdsPointer(By->getType()) || !Overlaps(Layout.getTypeStoreSize(By->getType())))
        continue;
      // The library takes its containers apart, and puts them together in another shape.
      add(Held.IsLibrarys ? Holder{By, false, 0, PointerSize, true, Held.IsNamed}
                          : Holder{By, false, Next.Start, Held.Size, false, Held.IsNamed});
    } else if (const auto *Copy = dyn_cast<MemTransferInst>(By)) {
      const auto *Size = dyn_cast<ConstantInt>(Copy->getLength());
      if (Copy->getRawSource() == Address && Size && Overlaps(Size->getZExtValue()))
        addMemory(Copy->getRawDest(), Next);
    } else if (const auto *Call = dyn_cast<CallBase>(By);
               Call && !Held.IsNamed && callsLibrary(*Call)) {
      addOutputOf(*Call); // such as `unwrap` or `Arc::new`
    }
  }
}

Receiver OwnerFlow::receiverOf(const CallBase &Call) {
  Position = Call.getDebugLoc();
  Found = {};
  Holders.clear();
  addOutputOf(Call);
  for (size_t Index = 0; Index < Holders.size(); ++Index) {
    Holder Held = Holders[Index];
    name(Held);
    if (!Held.IsMemory)
      followValue(Held);
    else if (isa<Argument>(Held.In))
      noteReturn(Held);
    else
      followMemory(Held, Held.In, 0);
  }
  return Found.Name.empty() && Found.Role == MPROF_RECEIVER_KEEPS ? Receiver() : Found;
}

} // namespace mprof
