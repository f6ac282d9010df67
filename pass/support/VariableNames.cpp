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

// The stores to a variable, with their offsets. False if anything else uses it.
bool findSpills(Value &Address, uint64_t Offset, const DataLayout &Layout,
                SmallVectorImpl<std::pair<StoreInst *, uint64_t>> &Spills) {
  return all_of(Address.users(), [&](User *By) {
    if (auto *Store = dyn_cast<StoreInst>(By)) {
      Spills.emplace_back(Store, Offset);
      return Store->getValueOperand() != &Address;
    }
    APInt Step(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
    auto *Part = dyn_cast<GetElementPtrInst>(By);
    return Part && Part->accumulateConstantOffset(Layout, Step) &&
           findSpills(*Part, Offset + Step.getZExtValue(), Layout, Spills);
  });
}

} // namespace

bool isFromLibrary(const DIFile *File) { return File && is_library_source(pathOf(File).c_str()); }

bool isLibraryScope(StringRef Name) {
  return any_of(languages, [&](const language &Each) {
    return any_of(Each.library_scopes, [&](const char *Scope) { return Scope && Name == Scope; });
  });
}

bool isLibraryType(const DIType *Type) {
  if (Type->getFilename() != "<unknown>")
    return isFromLibrary(Type->getFile());
  const DIScope *Outermost = Type;
  while (Outermost->getScope())
    Outermost = Outermost->getScope();
  return !isa<DINamespace>(Outermost) || isLibraryScope(Outermost->getName());
}

bool isInternalName(StringRef Name) {
  return Name.empty() || Name == "this" ||
         (Name.size() > 1 && Name[0] == '_' &&
          (Name[1] == '_' || (Name[1] >= 'A' && Name[1] <= 'Z')));
}

VariableNames::VariableNames(Function &F) : Rules(rulesFor(F)) {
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
  if (Rules.moves_owners)
    bindSpilledValues();
  if (Rules.try_variables[0])
    findTryVariables();
  for (const Binding &B : All) {
    OfValue[B.Value].push_back(B);
    // With typed pointers, a variable holds only a cast of what malloc returned.
    if (auto *Cast = dyn_cast<BitCastInst>(B.Value); Cast && isa<CallBase>(Cast->getOperand(0)))
      OfValue[Cast->getOperand(0)].push_back(B);
  }
  // The lower a binding's obscurity, the more its name tells the user.
  auto Obscurity = [&](const Binding &B) {
    return std::make_tuple(isInternal(*B.Variable), isLibrarys(*B.Variable),
                           inlineDepth(B.Location));
  };
  for (auto &Entry : OfValue)
    stable_sort(Entry.second,
                [&](const Binding &A, const Binding &B) { return Obscurity(A) < Obscurity(B); });
}

// rustc keeps a variable in a register where it can, and stores a copy only for the debugger.
void VariableNames::bindSpilledValues() {
  for (size_t Index = 0, Count = All.size(); Index < Count; ++Index) {
    Binding Slot = All[Index];
    SmallVector<std::pair<StoreInst *, uint64_t>, 2> Spills;
    if (!Slot.IsAddress || !isa<AllocaInst>(Slot.Value) ||
        !findSpills(*Slot.Value, Slot.Offset, Slot.At->getModule()->getDataLayout(), Spills))
      continue;
    for (auto [Store, Offset] : Spills)
      if (!isa<ConstantData>(Store->getValueOperand()))
        All.push_back(
            {Slot.Variable, Slot.Location, Store->getValueOperand(), Store, Offset, false});
  }
}

// Either name alone may be the user's. The optimiser may have left only one of them a binding.
void VariableNames::findTryVariables() {
  SmallVector<const DILocalVariable *> Candidates;
  DenseSet<std::pair<const DISubprogram *, unsigned>> Lines[2];
  auto Note = [&](const DILocalVariable *Variable) {
    for (int Which : {0, 1})
      if (Variable && Variable->getName() == Rules.try_variables[Which]) {
        Candidates.push_back(Variable);
        Lines[Which].insert({Variable->getScope()->getSubprogram(), Variable->getLine()});
      }
  };
  for (const Binding &B : All)
    Note(B.Variable);
  SmallPtrSet<const DISubprogram *, 8> Functions;
  for (const DILocalVariable *Variable : Candidates)
    Functions.insert(Variable->getScope()->getSubprogram());
  for (const DISubprogram *Source : Functions)
    for (const DINode *Node : Source->getRetainedNodes())
      Note(dyn_cast<DILocalVariable>(Node));
  for (const DILocalVariable *Variable : Candidates)
    if (all_of(Lines, [&](const auto &Of) {
          return Of.contains({Variable->getScope()->getSubprogram(), Variable->getLine()});
        }))
      TryVariables.insert(Variable);
}

bool VariableNames::isLibrarys(const DIVariable &Variable) const {
  auto [Entry, IsNew] = LibraryFiles.try_emplace(Variable.getFile());
  if (IsNew)
    Entry->second = isFromLibrary(Variable.getFile());
  return Entry->second;
}

bool VariableNames::isInternal(const DIVariable &Variable) const {
  return isInternalName(Variable.getName()) || TryVariables.contains(&Variable) ||
         (Rules.has_plain_library_names && isLibrarys(Variable)) ||
         (Rules.iterator && Variable.getName() == Rules.iterator);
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
  bool IsHidden = Variable && Rules.has_plain_library_names && isInternal(*Variable);
  return Variable && !IsHidden ? Variable->getName() : "";
}

} // namespace mprof
