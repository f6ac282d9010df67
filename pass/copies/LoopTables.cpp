#include "pass/copies/LoopTables.h"

#include "pass/copies/Entries.h"
#include "pass/copies/Survivors.h"
#include "pass/copies/Witnesses.h"
#include "pass/loops/Origins.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace mprof {
namespace {

constexpr unsigned SettledDepths = 32; // the bits of mprof_site's `settled`

// Writes the rows of source loops.
class RowWriter {
public:
  RowWriter(Plan &P, PositionKeys &Keys) : P(P), Keys(Keys) {}

  // `InRegisters` are the locations whose clauses the run will not show.
  mprof_source_loop &add(const LoopFacts &Facts, const DILocation *Context,
                         ArrayRef<const Location *> InRegisters = {}) {
    auto PlaceOf = [&](const DILocation *At) {
      return P.placeOfLoop(inlined(At && At->getLine() ? At : Facts.Keyword, Context));
    };
    mprof_source_loop Row = {};
    Row.flags = Facts.Flags;
    Row.parent = Row.witness = MPROF_NONE;
    Row.place = PlaceOf(nullptr);
    Row.obstacle = P.Strings.add(Facts.Obstacle);
    Row.first_scalar = P.Scalars.size();
    for (const LoopVariable &Each : Facts.Variables)
      addScalar(Each, PlaceOf(Each.At));
    for (const Location *Each : InRegisters)
      addScalar(variableFor(*Each, Facts), Row.place);
    for (const DILocation *Fatal : Facts.FatalCalls)
      addFatalCall(Fatal, Context);
    Row.scalar_count = P.Scalars.size() - Row.first_scalar;
    if (const auto &Proven = Facts.Memory.Dependence)
      Row.dependence = {Proven->Kind, P.Strings.add(Proven->Name), PlaceOf(Proven->Source),
                        PlaceOf(Proven->Sink), Proven->Distance};
    return P.SourceLoops.emplace_back(Row);
  }

private:
  void addScalar(const LoopVariable &Of, uint32_t Place) {
    P.Scalars.push_back({Of.Kind, Of.Reduction, Of.Flags, P.Strings.add(Of.Name), Place,
                         P.Strings.add(Of.Syntax), Of.Size, MPROF_NONE});
  }

  void addFatalCall(const DILocation *Written, const DILocation *Context) {
    PositionKey Key = Keys.of(chainOf(inlined(Written, Context)));
    for (const Call &Each : P.Calls)
      if (Keys.of(chainOf(Each.At->getDebugLoc())) == Key)
        P.Scalars.push_back(
            {MPROF_SCALAR_EXIT, MPROF_OPERATOR_NONE, 0, 0, Each.Row.place, 0, 0, Each.Row.block});
  }

  static LoopVariable variableFor(const Location &Of, const LoopFacts &Facts) {
    auto Object = find_if(Facts.Variables, [&](const LoopVariable &Each) {
      return Each.Kind == MPROF_SCALAR_OBJECT && Each.Variable == Of.Variable;
    });
    LoopVariable Made = {};
    if (Object != Facts.Variables.end())
      Made = *Object;
    else
      Made.Name = Of.Name;
    Made.Reduction = Of.Used == Location::Accumulator ? Of.Accesses[0].Reduction : Made.Reduction;
    Made.Kind = Made.Reduction ? MPROF_SCALAR_REDUCTION : MPROF_SCALAR_LAST_PRIVATE;
    Made.Flags |= MPROF_SCALAR_IN_MEMORY;
    if (!Made.Reduction && !Of.IsAloneInBase)
      Made.Syntax.clear();
    return Made;
  }

  Plan &P;
  PositionKeys &Keys;
};

LoopControl controlOf(const Loop &L, FunctionAnalysisManager &Analyses) {
  Function &F = *L.Source->getHeader()->getParent();
  return {*L.Source, Analyses.getResult<ScalarEvolutionAnalysis>(F),
          Analyses.getResult<DominatorTreeAnalysis>(F)};
}

void describeSites(Plan &P, ReductionHalves &Halves) {
  findOrigins(P, VariableNames(P.F));
  for (Site &Access : P.Sites)
    if (Access.Row.kind != MPROF_SITE_STACK_ALLOCATE)
      Access.Row.reduction = Halves.operatorOf(*Access.At);
}

bool hasUnusedLanes(const Instruction &Vector) {
  SmallBitVector Unused(cast<FixedVectorType>(Vector.getType())->getNumElements(), true);
  for (const Use &Each : Vector.uses()) {
    SmallVector<int> Taken;
    const User *By = Each.getUser();
    if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(By))
      for (int Lane : Shuffle->getShuffleMask())
        Taken.push_back(Lane - int(Each.getOperandNo() * Unused.size()));
    else if (isa<ExtractElementInst>(By) && isa<ConstantInt>(By->getOperand(1)))
      Taken.push_back(int(cast<ConstantInt>(By->getOperand(1))->getZExtValue()));
    else
      return false;
    for (int Lane : Taken)
      if (unsigned(Lane) < Unused.size())
        Unused.reset(Lane);
  }
  return Unused.any();
}

// Relates an optimised function's loops and sites to what was written.
class CopyMatcher {
public:
  CopyMatcher(Plan &P, SourceLoops &Loops, FactSources &Sources)
      : P(P), Loops(Loops), Sources(Sources) {}

  void run() {
    for (Site &Access : P.Sites)
      if (Access.Row.kind != MPROF_SITE_STACK_ALLOCATE && Access.How != Shape::Library)
        matchSite(Access);
    for (uint32_t Index = 0; Index < P.Loops.size(); ++Index)
      matchCopy(Index);
    for (const Instruction &I : instructions(P.F))
      if (!I.isDebugOrPseudoInst() && I.getDebugLoc() && I.getDebugLoc().getLine())
        if (uint32_t Place = P.place(I.getDebugLoc()))
          P.Places[Place].source_loop = Loops.around(I.getDebugLoc());
    addRows();
    joinEntries(P, Sources.Analyses.getResult<DominatorTreeAnalysis>(P.F));
  }

private:
  static Action actionOf(const Site &Access) {
    return mprof::actionOf(*Access.At, Access.Row.kind == MPROF_SITE_STORE);
  }

  PositionKey keyWithin(uint32_t Source, const Instruction &I, Action Done) {
    return Sources.Keys.of(chainOf(I.getDebugLoc(), Loops.All[Source].Context), Done);
  }

  // The location of each access of a written loop; null where a macro has several.
  const DenseMap<PositionKey, const Location *> &locationsOf(const WrittenLoop &Written) {
    auto [Entry, IsNew] = Locations.try_emplace(&Written);
    if (IsNew)
      for (const Location &Each : Written.Facts.Memory.Locations)
        for (const WrittenAccess &Access : Each.Accesses)
          if (const Location *&Known = Entry->second.try_emplace(Access.Key, &Each).first->second;
              Known != &Each)
            Known = nullptr;
    return Entry->second;
  }

  const Location *locationOf(const Site &Access, uint32_t Source) {
    return locationsOf(*Loops.All[Source].Written)
        .lookup(keyWithin(Source, *Access.At, actionOf(Access)));
  }

  uint32_t sourceOfBlock(uint32_t Block) const {
    uint32_t Copy = P.Blocks[Block].Row.loop;
    return Copy == MPROF_NONE ? MPROF_NONE : P.Loops[Copy].Row.source;
  }

  // The optimiser merges the step of a counter in memory with its start, and so drops its position.
  bool stepsCounter(const Site &Access) const {
    uint32_t Source = sourceOfBlock(Access.Row.block);
    return Access.Row.kind == MPROF_SITE_STORE && Source != MPROF_NONE &&
           any_of(Loops.All[Source].Written->Facts.Memory.Locations, [&](const Location &Each) {
             return Each.Used == Location::Counter && Each.IsInVariable &&
                    Each.Variable->getName() == originName(Access);
           });
  }

  void matchSite(Site &Access) {
    mprof_site &Row = Access.Row;
    const WrittenSite *Written = Loops.Code.siteAt(Access.At->getDebugLoc(), actionOf(Access));
    uint32_t Innermost = Loops.around(Access.At->getDebugLoc());
    Row.flags |= (Written ? 0 : MPROF_SITE_UNPLACED) |
                 (isSpeculative(Access, Written, Innermost) ? MPROF_SITE_SPECULATIVE : 0);
    if (!Written) {
      Row.flags |= stepsCounter(Access) ? MPROF_SITE_STEPS : 0;
      return;
    }
    if (!Written->IsAmbiguous) {
      Row.flags |= Written->Reduction && !Row.reduction ? MPROF_SITE_REWORKED : 0;
      Row.reduction = Written->Reduction;
    }
    for (uint32_t Source = Innermost; Source != MPROF_NONE; Source = Loops.All[Source].Parent) {
      const SourceLoop &Around = Loops.All[Source];
      const Location *Of = locationOf(Access, Source);
      if (Of && Of->IsSettled && Around.Depth < SettledDepths)
        Row.settled |= 1U << Around.Depth;
      if (Of && Of->Used == Location::Counter && Row.kind == MPROF_SITE_STORE &&
          Source == sourceOfBlock(Row.block))
        Row.flags |= MPROF_SITE_STEPS;
    }
  }

  // Whether a vector was made from elements that do not lie side by side.
  bool isStrided(const Site &Access, uint32_t Innermost) {
    uint32_t Copy = P.Blocks[Access.Row.block].Row.loop, Source = sourceOfBlock(Access.Row.block);
    if (Copy == MPROF_NONE || !isVectorised(*P.Loops[Copy].Source))
      Source = Source == Innermost ? MPROF_NONE : Innermost; // the vector loop may be unrolled
    const Location *Of = Source == MPROF_NONE ? nullptr : locationOf(Access, Source);
    return Of && !Of->IsContiguous;
  }

  // Whether a site may touch what the source does not.
  bool isSpeculative(const Site &Access, const WrittenSite *Written, uint32_t Innermost) {
    if (Access.How != Shape::Plain)
      return false;
    const Instruction &I = *Access.At;
    bool IsLoad = isa<LoadInst>(I);
    // A variable that the source view keeps in a register, or a load that is always safe.
    if (!Written)
      return sourceOfBlock(Access.Row.block) != MPROF_NONE &&
             (P.F.hasOptNone() || (IsLoad && isa<AllocaInst, Constant>(
                                                 Access.Pointer->stripInBoundsConstantOffsets())));
    // A conditional store that has left its loop, and now always happens.
    if (!IsLoad)
      return Written->IsConditional && !Loops.contains(Innermost, sourceOfBlock(Access.Row.block));
    // The vectoriser loads both arms of a branch, and the gaps between strided elements.
    return I.getType()->isVectorTy() &&
           (Written->IsConditional || hasUnusedLanes(I) || isStrided(Access, Innermost));
  }

  // Whether a site is a store of a source loop that lies in none of its copies.
  bool isStrayStore(const Site &Access, uint32_t Source) {
    return Access.Row.kind == MPROF_SITE_STORE && Access.How != Shape::Library &&
           Loops.contains(Source, Loops.around(Access.At->getDebugLoc())) &&
           !Loops.contains(Source, sourceOfBlock(Access.Row.block));
  }

  StringRef originName(const Site &Access) const {
    return Access.Row.origin == MPROF_NONE
               ? ""
               : P.Strings.bytes().data() + P.Origins[Access.Row.origin].name;
  }

  Survivors findSurvivors(const Loop &Copy) {
    uint32_t Source = Copy.Row.source;
    auto &Dominators = Sources.Analyses.getResult<DominatorTreeAnalysis>(P.F);
    Survivors Found(Loops.All[Source].Written->Facts.Memory);
    for (const Site &Access : P.Sites) {
      if (Access.Row.kind == MPROF_SITE_STACK_ALLOCATE || Access.How == Shape::Library)
        continue;
      bool IsStore = Access.Row.kind == MPROF_SITE_STORE,
           IsUnplaced = Access.Row.flags & MPROF_SITE_UNPLACED;
      if (!Copy.Source->contains(Access.At)) {
        if (!Dominators.dominates(Access.At, Copy.Source->getHeader()))
          continue;
        if (isStrayStore(Access, Source))
          Found.setPeeled();
        else if (!IsStore)
          Found.addHoisted(originName(Access));
      } else if (IsUnplaced)
        Found.addUnplaced(IsStore, originName(Access));
      else
        Found.add(keyWithin(Source, *Access.At, actionOf(Access)),
                  Access.How == Shape::Range ||
                      Loops.around(Access.At->getDebugLoc()) == sourceOfBlock(Access.Row.block));
    }
    for (const Call &Each : P.Calls)
      if (Copy.Source->contains(Each.At))
        Found.add(keyWithin(Source, *Each.At, Action::Call), true);
    return Found;
  }

  void matchCopy(uint32_t Index) {
    Loop &Copy = P.Loops[Index];
    LoopControl Control = controlOf(Copy, Sources.Analyses);
    Copy.Row.flags |= Control.isReshaped() ? MPROF_LOOP_RESHAPED : 0;
    if (Copy.Row.source == MPROF_NONE)
      return;
    const WrittenLoop &Written = *Loops.All[Copy.Row.source].Written;
    const LoopFacts &Facts = Written.Facts;
    Survivors Left = findSurvivors(Copy);
    Copy.Row.iterations_in_pass = Control.iterationsInPass(Facts.LeastStep, Left.mostCopies());
    unsigned Copies = isVectorised(*Copy.Source) ? 1 : Copy.Row.iterations_in_pass;

    bool IsWhole = !(Facts.Memory.IsTruncated && keepsMemoryInRegisters(Copy, Control, Facts));
    for (const Location &Each : Facts.Memory.Locations) {
      IsWhole &= Left.accountsFor(Each, Copies);
      if (Left.lacksStores(Each))
        Promoted.insert({Copy.Row.source, &Each});
    }
    Copy.Row.flags |= IsWhole ? 0 : MPROF_LOOP_MERGED;
    HasCopy.insert(Copy.Row.source);
  }

  // For a loop with accesses that were never listed, and so cannot be missed.
  bool keepsMemoryInRegisters(const Loop &Copy, const LoopControl &Control,
                              const LoopFacts &Facts) {
    auto Carried = count_if(Copy.Source->getHeader()->phis(),
                            [&](PHINode &Phi) { return !Control.isInduction(Phi); });
    return unsigned(Carried) > Facts.CarriedScalars || any_of(P.Sites, [&](const Site &Access) {
             return isStrayStore(Access, Copy.Row.source);
           });
  }

  void addRows() {
    DenseMap<uint32_t, uint32_t> Witnesses = findWitnesses(P, Loops);
    RowWriter Rows(P, Sources.Keys);
    for (uint32_t Source = 0; Source < Loops.All.size(); ++Source) {
      const SourceLoop &Each = Loops.All[Source];
      const LoopMemory &Memory = Each.Written->Facts.Memory;
      SmallVector<const Location *> InRegisters;
      for (const Location &Kept : Memory.Locations)
        if ((Kept.Used == Location::Accumulator || Kept.Used == Location::Scratch) &&
            (Memory.IsDecided || Promoted.contains({Source, &Kept})))
          InRegisters.push_back(&Kept);
      mprof_source_loop &Row = Rows.add(Each.Written->Facts, Each.Context, InRegisters);
      Row.parent = Each.Parent;
      Row.flags |= MPROF_SOURCE_OPTIMISED | (Memory.IsDecided ? MPROF_SOURCE_DECIDED : 0) |
                   (HasCopy.contains(Source) ? 0 : MPROF_SOURCE_GONE) |
                   (Each.Written->IsAmbiguous ? MPROF_SOURCE_AMBIGUOUS : 0);
      if (auto Found = Witnesses.find(Source);
          Found != Witnesses.end() && !HasCopy.contains(Source)) {
        Row.witness = Found->second;
        P.Blocks[Row.witness].Row.flags |= MPROF_BLOCK_COUNTS_ENTRIES;
      }
    }
  }

  Plan &P;
  SourceLoops &Loops;
  FactSources &Sources;
  std::map<const WrittenLoop *, DenseMap<PositionKey, const Location *>> Locations;
  DenseSet<std::pair<uint32_t, const Location *>> Promoted;
  DenseSet<uint32_t> HasCopy;
};

} // namespace

void describeWrittenLoops(Plan &P, const Mentions &Mentioned, FactSources &Sources) {
  describeSites(P, Sources.Halves);
  if (P.Loops.empty())
    return;
  LoopDescriber Describer(P.F, Mentioned, Sources);
  RowWriter Rows(P, Sources.Keys);
  for (Loop &L : P.Loops) {
    L.Row.source = P.SourceLoops.size();
    Rows.add(Describer.describe(*L.Source), nullptr).parent = L.Row.parent;
    const StoreInst *Step = controlOf(L, Sources.Analyses).counterStore();
    for (Site &Access : P.Sites)
      if (Step && Access.At == Step && Access.Row.kind == MPROF_SITE_STORE)
        Access.Row.flags |= MPROF_SITE_STEPS;
  }
}

void describeOptimisedLoops(Plan &P, SourceLoops &Loops, FactSources &Sources) {
  describeSites(P, Sources.Halves);
  CopyMatcher(P, Loops, Sources).run();
}

} // namespace mprof
