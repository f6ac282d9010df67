#include "pass/describe/WrittenMembers.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// Finds the debug type of a struct of the IR, which has only a name such as `struct.ns::Job.12`.
class StructFinder {
public:
  explicit StructFinder(const Module &M) : Layout(M.getDataLayout()) {
    DebugInfoFinder Finder;
    Finder.processModule(M);
    for (const DIType *Type : Finder.types()) {
      const auto *Struct = dyn_cast_or_null<DICompositeType>(plainType(Type));
      if (!Struct || Struct->isForwardDecl() || (Type != Struct && !Struct->getName().empty()))
        continue;
      auto [Entry, IsNew] = ByName.try_emplace(Type->getName(), Type);
      if (!IsNew && plainType(Entry->second) != Struct)
        Entry->second = nullptr;
    }
  }

  // Null unless exactly one fits.
  const DIType *find(StructType &Struct) const {
    StringRef Name = Struct.hasName() ? Struct.getName().split('.').second.split('.').first : "";
    const DIType *Type = Name.empty() ? nullptr : ByName.lookup(Name.substr(Name.rfind(':') + 1));
    bool Fits = Type && plainType(Type)->getSizeInBits() ==
                            Layout.getStructLayout(&Struct)->getSizeInBits();
    return Fits ? Type : nullptr;
  }

private:
  const DataLayout &Layout;
  StringMap<const DIType *> ByName;
};

// Whether a type is `Part`, or has one by value. An incomplete type may.
bool hasWithin(const DIType *Type, const DIType *Part) {
  const auto *Whole = dyn_cast_or_null<DICompositeType>(plainType(withoutArrays(Type)));
  if (!Whole)
    return false;
  return Whole == Part || Whole->isForwardDecl() ||
         any_of(Whole->getElements(), [&](const DINode *Node) {
           const auto *Member = dyn_cast_or_null<DIDerivedType>(Node);
           return Member && !Member->isStaticMember() && hasWithin(Member->getBaseType(), Part);
         });
}

// The innermost selection of a member on the way to an address, or null.
const GetElementPtrInst *selectionIn(const Value *Address) {
  while (isa<GetElementPtrInst, BitCastInst>(Address)) {
    const auto *Step = dyn_cast<GetElementPtrInst>(Address);
    if (Step && Step->getSourceElementType()->isStructTy() && Step->getNumIndices() == 2)
      return Step;
    Address = cast<Instruction>(Address)->getOperand(0);
  }
  return nullptr;
}

} // namespace

void WrittenMembers::note(const Module &M) {
  StructFinder Structs(M);
  for (const Function &F : M) {
    if (!F.getSubprogram() || isFromLibrary(F.getSubprogram()->getFile()))
      continue;
    for (const Instruction &I : instructions(F)) {
      const Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || isa<AllocaInst>(Address) || !I.getDebugLoc() || !I.getDebugLoc().getLine())
        continue;
      Named Member = {nullptr, 0};
      if (const GetElementPtrInst *Step = selectionIn(Address)) {
        auto *Struct = cast<StructType>(Step->getSourceElementType());
        uint64_t Index = cast<ConstantInt>(Step->getOperand(2))->getZExtValue();
        uint64_t Offset = M.getDataLayout().getStructLayout(Struct)->getElementOffset(Index);
        Member = {Structs.find(*Struct), Offset};
      }
      auto Entry = Accesses[isa<StoreInst>(I)]
                       .try_emplace(writtenPositionOf(*I.getDebugLoc()), Member)
                       .first;
      if (Entry->second != Member)
        Entry->second.first = nullptr;
    }
  }
}

void WrittenMembers::correct(AccessPath &Path, const Instruction &Access) const {
  if (!isa<LoadInst, StoreInst>(Access) || !Access.getDebugLoc())
    return;
  auto [Type, Offset] =
      Accesses[isa<StoreInst>(Access)].lookup(writtenPositionOf(*Access.getDebugLoc()));
  if (Type && !hasWithin(Path.Type, plainType(Type))) {
    Path.Type = Type;
    Path.Offset = Offset;
  }
}

} // namespace mprof
