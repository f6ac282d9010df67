#include "pass/support/VariableNames.h"

#include "pass/support/Compat.h"
#include "pass/support/SourceNames.h"
#include "support/paths.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mprof {
namespace {

unsigned inlineDepth(const DILocation *Location) {
  unsigned Depth = 0;
  while ((Location = Location->getInlinedAt()))
    ++Depth;
  return Depth;
}

// The lower a binding's obscurity, the more its name tells the user.
auto obscurity(const Binding &B) {
  return std::make_tuple(isInternalName(B.Variable->getName()),
                         isFromLibrary(B.Variable->getFile()), inlineDepth(B.Location));
}

} // namespace

bool isFromLibrary(const DIFile *File) { return File && is_system_header(pathOf(File).c_str()); }

bool isInternalName(StringRef Name) {
  return Name.empty() || Name == "this" ||
         (Name.size() > 1 && Name[0] == '_' &&
          (Name[1] == '_' || (Name[1] >= 'A' && Name[1] <= 'Z')));
}

VariableNames::VariableNames(Function &F) {
  for (Instruction &I : instructions(F))
    forEachDebugVariable(I, [&](auto &Record, Value *V, bool IsAddress) {
      if (!V || isa<ConstantData>(V) || Record.hasArgList())
        return;
      const DIExpression *Expression = Record.getExpression();
      auto Fragment = Expression->getFragmentInfo();
      // A fragment is an operator and two operands.
      ArrayRef<uint64_t> Operations = Expression->getElements().drop_back(Fragment ? 3 : 0);
      if (!IsAddress && Operations.size() == 1 && Operations[0] == dwarf::DW_OP_deref)
        IsAddress = true;
      else if (!Operations.empty())
        return;
      All.push_back({Record.getVariable(), Record.getDebugLoc().get(), V, &I,
                     Fragment ? Fragment->OffsetInBits / 8 : 0, IsAddress});
    });
  for (const Binding &B : All) {
    OfValue[B.Value].push_back(B);
    // With typed pointers, a variable holds only a cast of what malloc returned.
    if (auto *Cast = dyn_cast<BitCastInst>(B.Value); Cast && isa<CallBase>(Cast->getOperand(0)))
      OfValue[Cast->getOperand(0)].push_back(B);
  }
  for (auto &Entry : OfValue)
    stable_sort(Entry.second,
                [](const Binding &A, const Binding &B) { return obscurity(A) < obscurity(B); });
}

ArrayRef<Binding> VariableNames::bindingsOf(const Value *V) const {
  auto Found = OfValue.find(V);
  return Found == OfValue.end() ? ArrayRef<Binding>() : Found->second;
}

const DIVariable *VariableNames::variableOf(const Value *V) const {
  if (const auto *Global = dyn_cast<GlobalVariable>(V)) {
    SmallVector<DIGlobalVariableExpression *, 1> Expressions;
    Global->getDebugInfo(Expressions);
    return Expressions.empty() ? nullptr : Expressions.front()->getVariable();
  }
  ArrayRef<Binding> Bindings = bindingsOf(V);
  if (isa<AllocaInst>(V))
    for (const Binding &B : Bindings)
      if (B.IsAddress)
        return B.Variable;
  return Bindings.empty() ? nullptr : Bindings.front().Variable;
}

StringRef VariableNames::nameOf(const Value *V) const {
  const DIVariable *Variable = variableOf(V);
  return Variable ? Variable->getName() : "";
}

} // namespace mprof
