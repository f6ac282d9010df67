#include "pass/loops/LoopFacts.h"

#include "pass/loops/LoopControl.h"
#include "pass/loops/Origins.h"
#include "pass/loops/Reductions.h"
#include "pass/prepare/SourceView.h"
#include "pass/support/Compat.h"
#include "pass/support/VariableNames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace mprof {
namespace {

const DIType *withoutAliases(const DIType *Type) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type)) {
    if (unsigned Tag = Derived->getTag(); Tag != dwarf::DW_TAG_typedef &&
                                          Tag != dwarf::DW_TAG_const_type &&
                                          Tag != dwarf::DW_TAG_restrict_type)
      break;
    Type = Derived->getBaseType();
  }
  return Type;
}

bool isArray(const DIType *Type) {
  return Type && Type->getTag() == dwarf::DW_TAG_array_type && !Type->isVector();
}

// How a reduction clause names a variable; empty if it cannot. Clang 14 and 19 leave a section of
// a global shared between the threads, so an array is named whole, and a global pointer not at all.
std::string reductionItem(const DIVariable *Variable) {
  const DIType *Type = withoutAliases(Variable ? Variable->getType() : nullptr);
  bool IsPointer = Type && Type->getTag() == dwarf::DW_TAG_pointer_type;
  std::string Sections;
  if (IsPointer) {
    if (isa<DIGlobalVariable>(Variable))
      return "";
    Sections = "[:LENGTH]";
    Type = withoutAliases(cast<DIDerivedType>(Type)->getBaseType());
  }
  while (isArray(Type)) {
    const auto *Array = cast<DICompositeType>(Type);
    for (size_t Dimension = 0; IsPointer && Dimension < Array->getElements().size(); ++Dimension)
      Sections += "[:]";
    Type = withoutAliases(Array->getBaseType());
  }
  return isa_and_nonnull<DIBasicType>(Type) ? Variable->getName().str() + Sections : "";
}

std::string clause(StringRef Kind, StringRef Items) { return (Kind + "(" + Items + ")").str(); }

class LoopDescriber {
public:
  LoopDescriber(Plan &P, Loop &Described, const VariableNames &Names,
                FunctionAnalysisManager &Analyses)
      : P(P), Row(Described.Row), L(*Described.Source), Names(Names), Analyses(Analyses),
        Control(controlOf(L)), Start(L.getStartLoc().get()) {}

  void run(bool SourceView) {
    Row.first_scalar = P.Scalars.size();
    Row.flags |= SourceView ? 0 : Control.reshaping();
    Row.flags |= Control.counter() && Control.isFor() ? MPROF_LOOP_COUNTED : 0;
    addExits();
    if (SourceView && Control.counterStore())
      addCounterInMemory(*Control.counterStore());
    for (PHINode &Phi : L.getHeader()->phis())
      addCarried(Phi, SourceView);
    addAssigned();
    addObjects();
    Row.scalar_count = P.Scalars.size() - Row.first_scalar;
  }

private:
  LoopControl controlOf(llvm::Loop &Of) {
    return {Of, Analyses.getResult<ScalarEvolutionAnalysis>(P.F),
            Analyses.getResult<DominatorTreeAnalysis>(P.F)};
  }

  mprof_scalar &add(mprof_scalar_kind Kind, const DIVariable *Variable, const Value *At,
                    StringRef Syntax = "") {
    const auto *I = dyn_cast_or_null<Instruction>(At);
    uint32_t Place = I ? P.place(I->getDebugLoc().get()) : 0;
    Listed.insert(Variable);
    StringRef Name = Variable ? Variable->getName() : "";
    // That is what clang calls it in a range-based for.
    if (hasPrefix(Name, "__begin"))
      Name = "the iterator";
    P.Scalars.push_back({Kind, MPROF_OPERATOR_NONE, P.Strings.add(Name), Place ? Place : Row.place,
                         P.Strings.add(Syntax), MPROF_NONE});
    return P.Scalars.back();
  }

  void addExits() {
    if (Instruction *Exit = Control.earlyExit())
      add(MPROF_SCALAR_EXIT, nullptr, Exit);
    for (llvm::Loop::Edge Exit : Control.abnormalExits()) {
      auto Target =
          find_if(P.Blocks, [&](const Block &B) { return B.First->getParent() == Exit.second; });
      add(MPROF_SCALAR_EXIT, nullptr, Exit.first->getTerminator()).block =
          Target - P.Blocks.begin();
    }
  }

  // A pragma would hide a counter that is declared elsewhere from whatever else reads it.
  void addCounterInMemory(StoreInst &Step) {
    auto Stepping = find_if(P.Sites, [&](const Site &Access) {
      return Access.At == &Step && Access.Row.kind == MPROF_SITE_STORE;
    });
    if (Stepping != P.Sites.end())
      Stepping->Row.flags |= MPROF_SITE_STEPS;
    const DILocalVariable *Variable = visibleVariable(Step.getPointerOperand());
    if (Variable && isDeclaredByLoop(*Variable) && Control.isFor())
      Row.flags |= MPROF_LOOP_COUNTED;
  }

  // Whether the variable is in scope at the loop's keyword.
  bool isVisible(const Binding &B) const {
    if (!Start || B.Location->getInlinedAt() != Start->getInlinedAt())
      return false;
    for (const DIScope *Scope = Start->getScope(); Scope; Scope = Scope->getScope())
      if (Scope == B.Variable->getScope())
        return B.Variable->getLine() <= Start->getLine();
    return false;
  }

  bool isDeclaredByLoop(const DILocalVariable &Variable) const {
    const auto *Scope = dyn_cast<DILexicalBlock>(Variable.getScope());
    return Scope && Scope->getLine() == Start->getLine() &&
           Scope->getColumn() == Start->getColumn();
  }

  const DILocalVariable *visibleVariable(const Value *V) const {
    const DILocalVariable *Found = nullptr;
    for (const Binding &B : Names.bindingsOf(V))
      if (isVisible(B) && B.IsAddress == isa<AllocaInst>(V) &&
          (!Found || B.At->getParent() == L.getHeader())) {
        Found = B.Variable;
        if (B.At->getParent() == L.getHeader())
          break;
      }
    return Found;
  }

  bool isUsedAfter(const Value *V) const {
    return any_of(V->users(), [&](const User *Use) { return !L.contains(cast<Instruction>(Use)); });
  }

  void addCarried(PHINode &Phi, bool SourceView) {
    Value *Next = Phi.getIncomingValueForBlock(
        *find_if(Phi.blocks(), [&](auto *BB) { return L.contains(BB); }));
    if (Phi.hasConstantValue() || Phi.use_empty() || isBornInEachIteration(Phi))
      return;
    const DILocalVariable *Visible = visibleVariable(&Phi);
    Visible = Visible ? Visible : visibleVariable(Next);
    const DIVariable *Variable = Visible ? Visible : Names.variableOf(&Phi);

    if (mprof_operator Operator = reductionOf(Phi, L)) {
      add(MPROF_SCALAR_REDUCTION, Variable, Next, reductionItem(Visible)).reduction = Operator;
    } else if (Control.isInduction(Phi)) {
      addInduction(Phi, Next, Visible, SourceView);
    } else if (!L.isRotatedForm() && none_of(Phi.users(), [&](User *Use) {
                 return L.contains(cast<Instruction>(Use));
               })) {
      add(MPROF_SCALAR_LAST_PRIVATE, Variable, Next, Visible ? Visible->getName() : "");
    } else {
      add(MPROF_SCALAR_RECURRENCE, Variable, Next);
    }
  }

  // Promotion does not know that a variable of the body, if left unset, is not the previous one.
  bool isBornInEachIteration(PHINode &Phi) const {
    ArrayRef<Binding> Bindings = Names.bindingsOf(&Phi);
    auto IsOfBody = [&](const Binding &B) {
      if (B.Location->getInlinedAt() != Start->getInlinedAt() || isVisible(B))
        return false;
      DebugLoc End = L.getLocRange().getEnd();
      return End && B.Variable->getLine() > Start->getLine() &&
             B.Variable->getLine() <= End.getLine();
    };
    return Start && isAsWritten(P.F) && !Bindings.empty() && all_of(Bindings, IsOfBody);
  }

  void addInduction(PHINode &Phi, Value *Next, const DILocalVariable *Variable, bool SourceView) {
    std::string Clause;
    bool IsOutside = Variable && !isDeclaredByLoop(*Variable);
    PHINode *Counter = Control.counter();
    if (&Phi == Counter) {
      if (IsOutside && (isUsedAfter(&Phi) || isUsedAfter(Next)))
        Clause = clause("lastprivate", Variable->getName());
      if (SourceView && !isSteppedInHeading(Next))
        Row.flags &= ~MPROF_LOOP_COUNTED;
    } else if (SourceView || (IsOutside && !(Counter && visibleVariable(Counter) == Variable))) {
      if (IsOutside && !(SourceView && isSteppedInHeading(Next)))
        Clause = linearClause(Phi, *Variable);
      if (Clause.empty())
        Row.flags &= ~MPROF_LOOP_COUNTED;
    }
    add(MPROF_SCALAR_INDUCTION, Variable, Next, Clause);
  }

  // Where an instruction is written in the loop's own function.
  std::pair<unsigned, unsigned> positionOf(const Instruction &I) const {
    const DILocation *At = I.getDebugLoc().get();
    while (At && Start && At->getInlinedAt() != Start->getInlinedAt())
      At = At->getInlinedAt();
    return At ? std::pair(At->getLine(), At->getColumn()) : std::pair(0U, 0U);
  }

  // The step of a `for` runs after the body, and is written before it.
  bool isSteppedInHeading(Value *Next) const {
    auto *Step = dyn_cast<Instruction>(Next);
    return Step && Step->getParent() == L.getLoopLatch() && any_of(L.blocks(), [&](BasicBlock *BB) {
             return BB != Step->getParent() &&
                    any_of(*BB, [&](Instruction &I) { return positionOf(I) > positionOf(*Step); });
           });
  }

  std::string linearClause(PHINode &Phi, const DILocalVariable &Variable) const {
    const DIType *Type = withoutAliases(Variable.getType());
    int64_t Unit = isa_and_nonnull<DIBasicType>(Type);
    if (Type && Type->getTag() == dwarf::DW_TAG_pointer_type)
      if (const DIType *Element = withoutAliases(cast<DIDerivedType>(Type)->getBaseType()))
        Unit = int64_t(Element->getSizeInBits() / 8);
    std::optional<int64_t> Step = Control.stepOf(Phi);
    if (!Step || !Unit || *Step % Unit || Row.flags & MPROF_LOOP_RESHAPED)
      return "";
    return clause("linear", (Variable.getName() + ":" + Twine(*Step / Unit)).str());
  }

  // Variables from outside that the loop sets before it reads them. They have no phi.
  void addAssigned() {
    struct Uses {
      const Value *First;
      bool After = false, Counts = false;
    };
    MapVector<const DILocalVariable *, Uses> Assigned;
    for (const Binding &B : Names.all()) {
      auto *Value = dyn_cast<Instruction>(B.Value);
      if (B.IsAddress || !Value || !L.contains(Value) || !L.contains(B.At) ||
          Listed.count(B.Variable) || !isVisible(B) || isDeclaredByLoop(*B.Variable))
        continue;
      Uses &Known = Assigned.insert({B.Variable, {Value}}).first->second;
      Known.After |= isUsedAfter(Value);
      Known.Counts |= countsInnerLoop(*Value);
    }
    for (const auto &[Variable, Known] : Assigned) {
      StringRef Name = Variable->getName();
      // Other members of a struct may bring values in.
      bool IsScalar = !isa_and_nonnull<DICompositeType>(withoutAliases(Variable->getType()));
      if (Known.Counts)
        add(MPROF_SCALAR_INDUCTION, Variable, Known.First,
            clause(Known.After ? "lastprivate" : "private", Name));
      else
        add(Known.After ? MPROF_SCALAR_LAST_PRIVATE : MPROF_SCALAR_PRIVATE, Variable, Known.First,
            Name);
      if (!IsScalar && !Known.Counts)
        P.Scalars.back().syntax = 0;
    }
  }

  bool countsInnerLoop(Instruction &Value) {
    llvm::Loop *Inner = Analyses.getResult<LoopAnalysis>(P.F).getLoopFor(Value.getParent());
    auto *Phi = dyn_cast<PHINode>(&Value);
    return Phi && Inner != &L && Inner->getHeader() == Phi->getParent() &&
           controlOf(*Inner).counter() == Phi;
  }

  void addObjectsOf(const Instruction &I, SetVector<const Value *> &Objects) const {
    if (!I.mayReadOrWriteMemory() || I.isLifetimeStartOrEnd())
      return;
    for (const Value *Operand : I.operands())
      if (Operand->getType()->isPointerTy() && !isa<Function>(Operand))
        if (const Value *Object = getUnderlyingObject(Operand);
            isInOwnText(I) || !isa<Constant>(Object))
          Objects.insert(Object);
  }

  // Data in memory that a clause could name. A clause does not reach into inlined functions, nor
  // through a pointer that was taken before the loop.
  void addObjects() {
    SetVector<const Value *> Objects;
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB)
        addObjectsOf(I, Objects);
    for (const Binding &B : Names.all())
      if (!B.IsAddress && !L.contains(B.At) && B.Value->getType()->isPointerTy() && isVisible(B))
        if (const Value *Object = getUnderlyingObject(B.Value);
            B.Variable != visibleVariable(Object))
          Objects.remove(Object);
    for (const Value *Object : Objects) {
      const GlobalVariable *Global = globalBehind(Object);
      const DIVariable *Variable = Global ? Names.variableOf(Global) : visibleVariable(Object);
      const auto *Computed = dyn_cast<Instruction>(Object);
      bool IsFixed = Global ? !Global->isConstant() && !Global->isThreadLocal()
                            : !Computed || !L.contains(Computed);
      if (Variable && IsFixed && !Listed.count(Variable))
        add(isArray(withoutAliases(Variable->getType())) ? MPROF_SCALAR_ARRAY : MPROF_SCALAR_OBJECT,
            Variable, nullptr, reductionItem(Variable));
    }
  }

  bool isInOwnText(const Instruction &I) const {
    return Start && I.getDebugLoc() && I.getDebugLoc().getInlinedAt() == Start->getInlinedAt();
  }

  Plan &P;
  mprof_loop &Row;
  llvm::Loop &L;
  const VariableNames &Names;
  FunctionAnalysisManager &Analyses;
  LoopControl Control;
  const DILocation *Start;
  SmallPtrSet<const DIVariable *, 8> Listed;
};

void markReductions(Plan &P) {
  DenseMap<const Instruction *, mprof_operator> Halves;
  for (const Site &Access : P.Sites) {
    auto *Load = dyn_cast<LoadInst>(Access.At);
    SmallVector<Instruction *, 2> Others;
    if (mprof_operator Operator = Load ? reductionOf(*Load, Others) : MPROF_OPERATOR_NONE) {
      Halves[Load] = Operator;
      for (Instruction *Other : Others)
        Halves[Other] = Operator;
    }
  }
  for (Site &Access : P.Sites)
    if (Access.Row.kind != MPROF_SITE_STACK_ALLOCATE)
      Access.Row.reduction = Halves.lookup(Access.At);
}

} // namespace

void describeLoops(Plan &P, FunctionAnalysisManager &Analyses, bool SourceView) {
  markReductions(P);
  VariableNames Names(P.F);
  findOrigins(P, Names);
  for (Loop &L : P.Loops)
    LoopDescriber(P, L, Names, Analyses).run(SourceView);
}

} // namespace mprof
