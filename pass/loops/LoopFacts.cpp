#include "pass/loops/LoopFacts.h"

#include "pass/flang/Marks.h"
#include "pass/loops/Clauses.h"
#include "pass/loops/DoLoops.h"
#include "pass/loops/Origins.h"
#include "pass/loops/WorkSharing.h"
#include "pass/support/Compat.h"
#include "pass/support/Library.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mprof {
namespace {

std::string clause(StringRef Kind, StringRef Items) { return (Kind + "(" + Items + ")").str(); }

bool readsErrno(Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<LoadInst>(I) && isErrno(getUnderlyingObject(I.getOperand(0)));
  });
}

class FactFinder {
public:
  FactFinder(const LoopDescriber &Of, llvm::Loop &L)
      : Of(Of), L(L), Names(Of.Names), Analyses(Of.Sources.Analyses), Control(controlOf(L)),
        Start(L.getStartLoc().get()), End(pointOf(L.getLocRange().getEnd())) {}

  LoopFacts run() {
    Facts.Keyword = Start;
    Facts.Flags =
        Of.WorkSharing.lookup(&L) | (flang::isArrayOperation(L) ? MPROF_SOURCE_IMPLICIT : 0);
    if (!Start)
      return std::move(Facts);
    SmallPtrSet<const Value *, 8> Allocated;
    for (const StackAllocation &Each : Of.Allocations)
      if (L.contains(Each.At))
        Allocated.insert(Each.Variable);
    LoopAccesses Accesses(L, Allocated, Of.Sources.Halves, Analyses);
    Facts.Memory = analyseMemory(L, Control, Accesses, Names, dominators(), Of.Sources.Keys);

    Facts.LeastStep = Control.leastStep();

    if (Names.Rules.is_from_flang)
      obstruct(Do.emplace(L, Of.Sources.Headings.Fortran).obstacle());
    else
      checkHeading();
    checkSurroundings(Accesses);
    addExits();
    for (PHINode &Phi : L.getHeader()->phis())
      addCarried(Phi);
    addAssigned();
    addAssignedWithoutTrace();
    if (Do)
      append_range(Facts.Variables, Do->variablesInMemory(Accesses));
    else
      addObjects(Accesses);
    return std::move(Facts);
  }

private:
  DominatorTree &dominators() const { return Analyses.getResult<DominatorTreeAnalysis>(Of.F); }

  LoopControl controlOf(llvm::Loop &Loop) const {
    return {Loop, Analyses.getResult<ScalarEvolutionAnalysis>(Of.F), dominators()};
  }

  // Keeps the first reason why no pragma can be given.
  void obstruct(const Twine &Obstacle) {
    if (Facts.Obstacle.empty())
      Facts.Obstacle = Obstacle.str();
  }

  // Where an instruction is written in the loop's own function.
  TextPoint pointIn(const Instruction &I) const {
    PositionChain Chain = chainOf(I.getDebugLoc(), Start->getInlinedAt());
    return pointOf(Chain.empty() ? nullptr : Chain.back());
  }

  bool isInText(TextPoint At) const { return At >= pointOf(Start) && At <= End; }

  // Whether a variable is in scope at the loop's keyword.
  bool isVisible(const DILocalVariable &Variable) const {
    for (const DIScope *Scope = Start->getScope(); Scope; Scope = Scope->getScope())
      if (Scope == Variable.getScope())
        return Variable.getLine() <= Start->getLine();
    return false;
  }

  bool isVisible(const Binding &B) const {
    return B.Location->getInlinedAt() == Start->getInlinedAt() && isVisible(*B.Variable);
  }

  bool isDeclaredByLoop(const DILocalVariable &Variable) const {
    if (Do) // as do concurrent and forall declare their indices
      return Do->counter().empty() && Do->isInHeading(Variable.getName());
    const auto *Scope = dyn_cast<DILexicalBlock>(Variable.getScope());
    return Scope && TextPoint(Scope->getLine(), Scope->getColumn()) == pointOf(Start);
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

  bool isMentioned(const DILocalVariable &Variable, Mention::Kind How, bool Inside) const {
    const auto Found = Of.Mentioned.find(&Variable);
    return Found != Of.Mentioned.end() && any_of(Found->second, [&](const Mention &Each) {
             return Each.How == How && isInText(Each.At) == Inside;
           });
  }

  // Flang hands on the last value of a counter through phis, even if nothing uses it.
  bool isUsedAfter(const Value *V) const {
    SmallSetVector<const Value *, 8> Copies;
    Copies.insert(V);
    for (size_t Next = 0; Next < Copies.size(); ++Next)
      for (const User *Use : Copies[Next]->users()) {
        if (!Next && L.contains(cast<Instruction>(Use)))
          continue;
        if (!Do || !isa<PHINode>(Use))
          return true;
        Copies.insert(Use);
      }
    return false;
  }

  // How a clause names a variable, or empty. A clause does not redirect a pointer or a reference
  // that was made before the loop, and the heading must keep the original.
  std::string clauseName(const DIVariable *Variable) const {
    if (!Variable || !canBeCopied(Variable->getType()) ||
        (Variable != Counter && is_contained(Head.Tokens, Variable->getName())) ||
        (Do && Do->isInHeading(Variable->getName())))
      return "";
    if (const auto *Local = dyn_cast<DILocalVariable>(Variable))
      return isVisible(*Local) && !isMentioned(*Local, Mention::Alias, false)
                 ? Local->getName().str()
                 : "";
    std::string Name = nameWithScopes(*cast<DIGlobalVariable>(Variable), *Start);
    bool IsHidden = any_of(make_first_range(Of.Mentioned), [&](const DILocalVariable *Local) {
      return Local->getName() == Name && isVisible(*Local);
    });
    return IsHidden ? "" : Name;
  }

  LoopVariable &add(mprof_scalar_kind Kind, const DIVariable *Variable, const Value *At) {
    const auto *I = dyn_cast_or_null<Instruction>(At);
    const DIType *Type = Variable ? Variable->getType() : nullptr;
    StringRef Name = Variable ? Variable->getName() : "";
    Listed.insert(Variable);
    // That is what clang calls it in a range-based for.
    if (hasPrefix(Name, "__begin"))
      Name = "the iterator";
    else if (Variable && Names.Rules.iterator && Names.isInternal(*Variable))
      Name = Name == Names.Rules.iterator || Name == "self" ? "the iterator" : "the result";
    return Facts.Variables.emplace_back(
        LoopVariable{Kind, MPROF_OPERATOR_NONE, Variable, I ? I->getDebugLoc().get() : nullptr,
                     Name.str(), clauseName(Variable), typeFlags(Type), copySize(Type)});
  }

  // A pragma would hide a counter in memory that is declared elsewhere from whatever else reads it.
  const DILocalVariable *findCounter() const {
    if (StoreInst *Step = Control.counterStore()) {
      const DILocalVariable *Variable = visibleVariable(Step->getPointerOperand());
      return Variable && isDeclaredByLoop(*Variable) ? Variable : nullptr;
    }
    return Control.counter() && Control.isSteppedOnce(*Control.counter())
               ? visibleVariable(Control.counter())
               : nullptr;
  }

  void checkHeading() {
    if (!Names.Rules.parallel_loop)
      return;
    if (isFromLibrary(Start->getFile()))
      return obstruct("it lies in a library's header");
    Counter = findCounter();
    std::optional<int64_t> Step =
        Control.counter() ? Control.stepOf(*Control.counter()) : std::nullopt;
    Head = Of.Sources.Headings.read(*Start, End.first, Of.F.getParent()->getSourceFileName(),
                                    Counter ? Counter->getName() : "", Step);
    obstruct(Head.Obstacle);
    if (!Counter || !End.first || !canCount(Counter->getType()) ||
        isMentioned(*Counter, Mention::Alias, false))
      obstruct(NeedsCanonicalForm);
    if (startHasEffects())
      obstruct("each thread would repeat the calls in its heading; make them before the loop");
  }

  bool startHasEffects() const {
    for (auto *Node = dominators().getNode(L.getHeader())->getIDom(); Node; Node = Node->getIDom())
      for (const Instruction &I : reverse(*Node->getBlock())) {
        TextPoint At = pointIn(I);
        if (At.first && !isInText(At) && !I.isDebugOrPseudoInst())
          return false;
        const auto *Call = dyn_cast<CallBase>(&I);
        const auto *Store = dyn_cast<StoreInst>(&I);
        if (At.first &&
            (Call ? !isa<IntrinsicInst>(Call) && !touchesNoMemory(*Call) && !writesNoMemory(*Call)
                  : Store && !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()))))
          return true;
      }
    return false;
  }

  void checkSurroundings(const LoopAccesses &Accesses) {
    if (!Accesses.ThreadLocal.empty())
      obstruct("it uses " + Accesses.ThreadLocal + ", of which each thread has its own");
    if (Accesses.HasCalls && Of.ReadsErrno)
      obstruct("its function reads errno, which other threads would not set");
    if (Of.F.isPresplitCoroutine())
      obstruct("it lies in a coroutine");
    for (const llvm::Loop *Outer = L.getParentLoop(); Outer; Outer = Outer->getParentLoop())
      if (findOptionMDForLoop(Outer, "llvm.loop.parallel_accesses"))
        obstruct("it lies in a simd loop");
  }

  void addExits() {
    if (Instruction *Exit = Control.earlyExit())
      add(MPROF_SCALAR_EXIT, nullptr, Exit);
    for (llvm::Loop::Edge Exit : Control.abnormalExits()) {
      const CallBase *Fatal = firstCallFrom(Exit.second);
      if (Fatal && Fatal->getDebugLoc())
        Facts.FatalCalls.push_back(Fatal->getDebugLoc());
      if (Fatal && !isInText(pointIn(*Fatal)))
        obstruct("OpenMP allows no jump out of it");
    }
  }

  static const CallBase *firstCallFrom(const BasicBlock *Exit) {
    for (const BasicBlock *BB : depth_first(Exit))
      for (const Instruction &I : *BB)
        if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
          return cast<CallBase>(&I);
    return nullptr;
  }

  void addCarried(PHINode &Phi) {
    Value *Next = Phi.getIncomingValueForBlock(
        *find_if(Phi.blocks(), [&](auto *BB) { return L.contains(BB); }));
    if (Phi.hasConstantValue() || Phi.use_empty() || isDeclaredInBody(Phi))
      return;
    const DILocalVariable *Visible = visibleVariable(&Phi);
    Visible = Visible ? Visible : visibleVariable(Next);
    const DIVariable *Variable = Visible ? Visible : Names.variableOf(&Phi);
    bool IsInduction = Control.isInduction(Phi);
    Facts.CarriedScalars += !IsInduction;

    if (mprof_operator Operator = reductionOf(Phi, L)) {
      add(MPROF_SCALAR_REDUCTION, Variable, Next).Reduction = Operator;
    } else if (IsInduction && Do) {
      addDoInduction(Phi, Next, Visible);
    } else if (IsInduction) {
      addInduction(Phi, Next, Visible);
    } else if (!L.isRotatedForm() && none_of(Phi.users(), [&](User *Use) {
                 return L.contains(cast<Instruction>(Use));
               })) {
      add(MPROF_SCALAR_LAST_PRIVATE, Variable, Next);
    } else {
      add(MPROF_SCALAR_RECURRENCE, Variable, Next);
    }
  }

  // Promotion does not know that a variable of the body, if left unset, is not the previous one.
  bool isDeclaredInBody(PHINode &Phi) const {
    ArrayRef<Binding> Bindings = Names.bindingsOf(&Phi);
    return !Bindings.empty() && all_of(Bindings, [&](const Binding &B) {
      return B.Location->getInlinedAt() == Start->getInlinedAt() && !isVisible(B) &&
             B.Variable->getLine() > Start->getLine() && B.Variable->getLine() <= End.first;
    });
  }

  void addInduction(PHINode &Phi, Value *Next, const DILocalVariable *Variable) {
    std::string &Syntax = add(MPROF_SCALAR_INDUCTION, Variable, Next).Syntax;
    std::string Name = std::exchange(Syntax, "");
    bool IsOutside = Variable && !isDeclaredByLoop(*Variable);
    if (&Phi == Control.counter()) {
      if (IsOutside && (isUsedAfter(&Phi) || isUsedAfter(Next)))
        Syntax = clause("lastprivate", Variable->getName());
      return;
    }
    std::optional<int64_t> Step = Control.stepOf(Phi);
    int64_t Unit = IsOutside ? linearUnit(Variable->getType()) : 0;
    if (!Name.empty() && Step && Unit && *Step % Unit == 0)
      Syntax = clause("linear", Name + ":" + std::to_string(*Step / Unit));
    else
      obstruct("compute " + (Variable ? Variable->getName() : "its second counter") +
               " from the loop's counter, since no clause can step it");
  }

  // Flang counts the iterations in a variable of its own, and cannot yet step one by a clause.
  void addDoInduction(PHINode &Phi, Value *Next, const DILocalVariable *Variable) {
    for (const Binding &B : Names.bindingsOf(&Phi))
      if (B.Variable->getName() == Do->counter())
        Variable = B.Variable;
    if (!Variable)
      return;
    StringRef Name = Variable->getName();
    bool IsUsedAfter = isUsedAfter(&Phi) || isUsedAfter(Next);
    add(MPROF_SCALAR_INDUCTION, Variable, Next).Syntax =
        IsUsedAfter ? clause("lastprivate", Name) : "";
    if (Name != Do->counter())
      obstruct("compute " + Name + " from the loop's counter, since no clause can step it");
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
      LoopVariable &Added = add(Known.After ? MPROF_SCALAR_LAST_PRIVATE : MPROF_SCALAR_PRIVATE,
                                Variable, Known.First);
      if (Known.Counts && !Added.Syntax.empty()) {
        Added.Kind = MPROF_SCALAR_INDUCTION;
        Added.Syntax = clause(Known.After ? "lastprivate" : "private", Added.Syntax);
      }
    }
  }

  // Assigning a constant, or a value from before the loop, leaves no instruction.
  void addAssignedWithoutTrace() {
    SmallPtrSet<const DILocalVariable *, 8> InMemory;
    for (const Binding &B : Names.all())
      if (B.IsAddress && isa<AllocaInst, Argument>(B.Value))
        InMemory.insert(B.Variable);
    for (const DILocalVariable *Local : make_first_range(Of.Mentioned))
      if (!Listed.count(Local) && !InMemory.count(Local) && isVisible(*Local) &&
          !isDeclaredByLoop(*Local) && isMentioned(*Local, Mention::Assignment, true))
        add(isMentioned(*Local, Mention::Use, false) ? MPROF_SCALAR_LAST_PRIVATE
                                                     : MPROF_SCALAR_PRIVATE,
            Local, nullptr)
            .Flags |= MPROF_SCALAR_COPIED_IN;
  }

  bool countsInnerLoop(Instruction &Value) const {
    llvm::Loop *Inner = Analyses.getResult<LoopAnalysis>(Of.F).getLoopFor(Value.getParent());
    auto *Phi = dyn_cast<PHINode>(&Value);
    return Phi && Inner != &L && Inner->getHeader() == Phi->getParent() &&
           (Do ? controlOf(*Inner).isInduction(*Phi) && Inner->getStartLoc() &&
                     DoLoop(*Inner, Of.Sources.Headings.Fortran).counter() == Names.nameOf(Phi)
               : controlOf(*Inner).counter() == Phi);
  }

  bool isInOwnText(const Instruction &I) const {
    return I.getDebugLoc() && I.getDebugLoc().getInlinedAt() == Start->getInlinedAt();
  }

  // The variables and pointers that the loop's text uses.
  SetVector<const Value *> usedObjects() const {
    SetVector<const Value *> Objects;
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB)
        for (const Value *Operand : I.operands())
          if (I.mayReadOrWriteMemory() && !I.isLifetimeStartOrEnd() &&
              Operand->getType()->isPointerTy() && !isa<Function>(Operand))
            if (const Value *Object = getUnderlyingObject(Operand);
                isInOwnText(I) || !isa<Constant>(Object))
              Objects.insert(Object);
    return Objects;
  }

  // A clause does not reach into functions that name a global themselves, nor through a pointer
  // that was taken before the loop.
  SetVector<const Value *> findObjects(const LoopAccesses &Accesses) const {
    SetVector<const Value *> Objects = usedObjects();
    for (const LoopAccess &Access : Accesses.All)
      if (isa<Constant>(Access.Object.first) &&
          (Access.Pointer.second ? Access.Object.second != nullptr : !isInOwnText(*Access.At)))
        Objects.remove(Access.Object.first);
    for (const Binding &B : Names.all())
      if (!B.IsAddress && !L.contains(B.At) && B.Value->getType()->isPointerTy() && isVisible(B))
        if (const Value *Object = getUnderlyingObject(B.Value);
            B.Variable != visibleVariable(Object))
          Objects.remove(Object);
    return Objects;
  }

  // Data in memory that a clause could name, should the run show a need.
  void addObjects(const LoopAccesses &Accesses) {
    for (const Value *Object : findObjects(Accesses)) {
      const GlobalVariable *Global = globalBehind(Object);
      const DIVariable *Variable = Global ? Names.variableOf(Global) : visibleVariable(Object);
      const auto *Computed = dyn_cast<Instruction>(Object);
      bool IsFixed = Global ? !Global->isConstant() && !Global->isThreadLocal()
                            : !Computed || !L.contains(Computed);
      if (!Variable || !IsFixed || Listed.count(Variable))
        continue;
      LoopVariable &Added = add(MPROF_SCALAR_OBJECT, Variable, nullptr);
      Added.Flags |= MPROF_SCALAR_IN_MEMORY;
      if (Global || isMentioned(*cast<DILocalVariable>(Variable), Mention::Use, false))
        Added.Flags |= MPROF_SCALAR_USED_OUTSIDE;
      if (!isOnlyReduced(Object, Accesses))
        Added.Flags |= MPROF_SCALAR_NOT_ONLY_REDUCED;
      if (Global && clangMishandles(*Global, Added))
        Added.Syntax.clear();
      // The runtime finds an object by its plain name.
      for (LoopVariable &Other : Facts.Variables)
        if (&Other != &Added && Other.Kind == MPROF_SCALAR_OBJECT && Other.Name == Added.Name)
          Other.Syntax = Added.Syntax = "";
    }
  }

  // Clang 14 and 19 leave a section of a global pointer shared between the threads, and crash on
  // copying an array in or out that is declared twice.
  bool clangMishandles(const GlobalVariable &Global, const LoopVariable &InClause) const {
    return InClause.Flags & MPROF_SCALAR_POINTER ||
           (Global.getValueType()->isArrayTy() && InClause.Flags & MPROF_SCALAR_NOT_ONLY_REDUCED &&
            Of.Sources.Headings.mayBeRedeclared(*cast<DIGlobalVariable>(InClause.Variable),
                                                Of.F.getParent()->getSourceFileName()));
  }

  static bool isOnlyReduced(const Value *Object, const LoopAccesses &Accesses) {
    return all_of(Accesses.All, [&](const LoopAccess &Access) {
      return Access.Object.first != Object || Access.Reduction;
    });
  }

  const LoopDescriber &Of;
  llvm::Loop &L;
  const VariableNames &Names;
  FunctionAnalysisManager &Analyses;
  LoopControl Control;
  const DILocation *Start;
  TextPoint End;
  const DILocalVariable *Counter = nullptr;
  Heading Head;
  std::optional<DoLoop> Do; // instead of those two
  SmallPtrSet<const DIVariable *, 8> Listed;
  LoopFacts Facts;
};

} // namespace

LoopDescriber::LoopDescriber(Function &F, const Mentions &Mentioned, FactSources &Sources)
    : F(F), Mentioned(Mentioned), Sources(Sources), Names(F),
      Allocations(findStackAllocations(F, Sources.Analyses)),
      WorkSharing(findWorkSharing(F, Sources.Analyses.getResult<LoopAnalysis>(F))),
      ReadsErrno(readsErrno(F)) {}

LoopFacts LoopDescriber::describe(llvm::Loop &L) const { return FactFinder(*this, L).run(); }

} // namespace mprof
