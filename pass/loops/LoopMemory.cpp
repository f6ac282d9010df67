#include "pass/loops/LoopMemory.h"

#include "pass/flang/Designators.h"
#include "pass/loops/Addresses.h"
#include "pass/loops/Origins.h"
#include "pass/support/Language.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// A location, with what is needed only while the function exists.
struct Group {
  const LoopAccess &first() const { return *Members.front(); }
  const LoopAccess *find(function_ref<bool(const LoopAccess &)> Holds) const {
    const auto *Found = find_if(Members, [&](const LoopAccess *Each) { return Holds(*Each); });
    return Found == Members.end() ? nullptr : *Found;
  }

  const Address *Where;
  SmallVector<const LoopAccess *, 2> Members;
  bool IsWritten = false;
  bool MeetsUnknownStore = false; // with its own base, so we cannot say what its loads read
  bool IsOwnVariable = false;     // the compiler assumes that no other variable shares its data
  Location Result;
};

bool isCertainStore(const LoopAccess &Access) { return Access.IsStore && Access.IsCertain; }

class MemoryAnalysis {
public:
  MemoryAnalysis(const llvm::Loop &L, const LoopControl &Control, const LoopAccesses &Accesses,
                 const VariableNames &Names, const DominatorTree &Dominators, PositionKeys &Keys)
      : Control(Control), Accesses(Accesses), Names(Names), Dominators(Dominators), Keys(Keys),
        Addresses(L, Control, Accesses), Paths(L.getHeader()->getModule()->getDataLayout(), Names),
        F(*L.getHeader()->getParent()), Types(*F.getParent()), Fortran(Types) {}

  LoopMemory run() {
    Memory.IsTruncated = Accesses.IsTruncated;
    Memory.IsDecided =
        !Accesses.HasUnknownReader && !Accesses.HasUnknownWriter && Accesses.ThreadLocal.empty();
    Location Fresh = formGroups();
    for (Group &Each : Groups)
      describe(Each);
    for (Group &Written : Groups)
      for (Group &Other : Groups)
        if (Written.IsWritten)
          relate(Written, Other);
    for (auto [Written, Other, Distance] : Distances)
      prove(*Written, *Other, Distance);
    for (Group &Each : Groups) {
      // Whether the rest of such a variable can be copied out shows only in the run.
      if (Each.Result.Used == Location::Scratch && !Each.Result.IsAloneInBase) {
        Each.Result.Used = Location::Plain;
        Each.Result.IsSettled = false;
      }
      Memory.IsDecided &= Each.Result.IsSettled;
      Memory.Locations.push_back(std::move(Each.Result));
    }
    Memory.Locations.push_back(std::move(Fresh));
    return std::move(Memory);
  }

private:
  // Returns one location for all that lives for a single iteration.
  Location formGroups() {
    Location Fresh;
    DenseMap<std::pair<unsigned, uint64_t>, size_t> Indices;
    for (const LoopAccess &Access : Accesses.All) {
      if (Access.IsFresh) {
        Fresh.Accesses.push_back(written(Access, false));
        continue;
      }
      const Address &Where = Addresses.addressOf(Access.Pointer);
      auto [Entry, IsNew] =
          Indices.try_emplace({Addresses.numberOf(Where), Access.Size}, Groups.size());
      Group &Own = IsNew ? Groups.emplace_back() : Groups[Entry->second];
      Own.Where = &Where;
      Own.Result.Accesses.push_back(written(Access, isCovered(Access, Own)));
      Own.Members.push_back(&Access);
      Own.IsWritten |= Access.IsStore;
    }
    return Fresh;
  }

  // `Own` has only the accesses that come before.
  bool isCovered(const LoopAccess &Load, const Group &Own) const {
    return !Load.IsStore && Own.find([&](const LoopAccess &Store) {
      bool AreInLoopsText = !Load.Pointer.second && !Store.Pointer.second;
      return Store.IsStore && !Store.Reduction &&
             (Store.IsCertain || (AreInLoopsText && Dominators.dominates(Store.At, Load.At)));
    });
  }

  WrittenAccess written(const LoopAccess &Access, bool IsCovered) {
    PositionChain Chain = chainOf(Access);
    WrittenAccess Made = {Keys.of(Chain, actionOf(*Access.At, Access.IsStore)),
                          {},
                          Access.Reduction,
                          Access.IsStore,
                          Access.IsCertain,
                          Access.IsNested,
                          IsCovered};
    for (size_t Level = 1; Level < Chain.size(); ++Level)
      Made.CallKeys.push_back(
          Keys.of(ArrayRef<const DILocation *>(Chain).drop_front(Level), Action::Call));
    return Made;
  }

  void name(Group &Own) {
    const LoopAccess &Access = Own.first();
    Location &Result = Own.Result;
    const Value *Named = Access.Pointer.second ? Access.Object.first : Access.Pointer.first;
    if (rulesFor(F).is_from_flang) {
      flang::Designator Data = Fortran.of(Named, F);
      Result.Variable = Data.IsComponent ? nullptr : Data.Variable;
      Result.Name = Data.Name;
      Own.IsOwnVariable = flang::isOwnVariable(Data);
      return;
    }
    const GlobalVariable *Global = globalBehind(Access.Object.first);
    Result.Variable = Names.variableOf(Global ? Global : Access.Object.first);
    if (Own.IsWritten)
      Result.Name = Paths.resolve(Named).Name;
    if (Own.IsWritten && Result.Name.empty())
      Result.Name = Paths.resolveMember(Named).Name;
  }

  void describe(Group &Own) {
    const LoopAccess &First = Own.first();
    Location &Result = Own.Result;
    name(Own);
    Result.IsInVariable = Result.Variable && isa<GlobalVariable, AllocaInst>(First.Object.first);
    Result.IsContiguous =
        !Own.Where->Offset.Varies && uint64_t(std::abs(Own.Where->Offset.Step)) == First.Size;
    Result.MayBeHoisted = !Own.IsWritten && Own.Where->isFixed();
    if (!Own.IsWritten || !Own.Where->isFixed() || !First.Size)
      return;
    if (!Own.find([&](auto &Each) { return Each.IsStore && Each.At != Control.counterStore(); }))
      Result.Used = Location::Counter;
    else if (!Own.find(
                 [&](auto &Each) { return !Each.Reduction || Each.Reduction != First.Reduction; }))
      Result.Used = Location::Accumulator;
    else if (isCertainStore(First))
      Result.Used = Location::Scratch;
  }

  void relate(Group &Written, Group &Other) {
    if (Written.Where->Base != Other.Where->Base)
      return relateBases(Written, Other);
    Other.Result.IsAloneInBase &= &Written == &Other;
    Meeting Met = meetingOf(*Written.Where, Written.first().Size, *Other.Where, Other.first().Size);
    if (Met.How == Meeting::NeverAcross ||
        (Met.How == Meeting::AtDistance && uint64_t(std::abs(Met.Distance)) >= MostIterations) ||
        (Met.How == Meeting::Always && Written.Result.Used != Location::Plain))
      return;
    Written.Result.IsSettled = Other.Result.IsSettled = false;
    Other.Result.MayObserveReduction |=
        Written.find([](auto &Each) { return Each.Reduction; }) != nullptr;
    Other.Result.MayBeHoisted &= !Written.Where->isFixed();
    if (Met.How == Meeting::Unknown)
      Other.MeetsUnknownStore = true;
    else
      Distances.emplace_back(&Written, &Other, Met.How == Meeting::Always ? 1 : Met.Distance);
  }

  // The optimiser may learn that two bases are one, as by inlining. A fixed load that it removes
  // has only been hoisted, unless the store is fixed too.
  void relateBases(Group &Written, Group &Other) {
    const LoopAccess &Store = Written.first(), &Access = Other.first();
    if (!mayOverlap(Store.Object.first, Access.Object.first))
      return;
    Memory.IsDecided = false;
    if (Written.IsOwnVariable && Other.IsOwnVariable &&
        Written.Result.Variable != Other.Result.Variable)
      return;
    if ((!Store.Moved || !Access.Moved || Store.Moved == Access.Moved) &&
        (Other.IsWritten || !Other.Where->isFixed() || Written.Where->isFixed())) {
      Written.Result.MayMeetOthers = Other.Result.MayMeetOthers = true;
      Other.Result.MayBeHoisted = false;
    }
  }

  // `Other` goes where `Written` went, `Distance` iterations later.
  void prove(const Group &Written, const Group &Other, int64_t Distance) {
    const LoopAccess *Store = Written.find(isCertainStore);
    if (!Store || Other.MeetsUnknownStore || Written.MeetsUnknownStore)
      return;
    auto IsNoHalf = [&](const LoopAccess &Each) {
      return Each.IsCertain && (!Each.Reduction || Each.Reduction != Store->Reduction);
    };
    // Only a load that comes first surely reads another iteration's value, or an older one.
    const LoopAccess &Load = Other.first();
    if (!Load.IsStore && Load.IsCertain && (Written.find(IsNoHalf) || Other.find(IsNoHalf))) {
      if (Distance > 0)
        offer(MPROF_DEPENDENCE_RAW, Written, *Store, Load, Distance);
      else
        offer(MPROF_DEPENDENCE_WAR, Written, Load, *Store, -Distance);
      return;
    }
    const LoopAccess *Later = Other.find(isCertainStore);
    bool IsRead = any_of(Accesses.All, [&](const LoopAccess &Each) {
      return !Each.IsStore && Each.Object == Store->Object;
    });
    if (Later && !IsRead && Distance > 0)
      offer(MPROF_DEPENDENCE_WAW, Written, *Store, *Later, Distance);
  }

  // Keeps the dependence that the fewest iterations show, and of those a true one.
  void offer(mprof_dependence_kind Kind, const Group &On, const LoopAccess &Source,
             const LoopAccess &Sink, int64_t Distance) {
    auto &Best = Memory.Dependence;
    PositionChain From = chainOf(Source), To = chainOf(Sink);
    if (Distance > INT32_MAX || From.empty() || To.empty() ||
        (Best && std::pair(Best->Distance, Best->Kind) <= std::pair(uint32_t(Distance), Kind)))
      return;
    Best = {Kind, On.Result.Name, From.front(), To.front(), uint32_t(Distance)};
  }

  const LoopControl &Control;
  const LoopAccesses &Accesses;
  const VariableNames &Names;
  const DominatorTree &Dominators;
  PositionKeys &Keys;
  AddressAnalysis Addresses;
  AccessPaths Paths;
  const Function &F;
  flang::DerivedTypes Types;
  flang::Designators Fortran;
  const uint64_t MostIterations = Control.mostIterations();
  std::vector<Group> Groups;
  std::vector<std::tuple<const Group *, const Group *, int64_t>> Distances;
  LoopMemory Memory;
};

} // namespace

LoopMemory analyseMemory(const llvm::Loop &L, const LoopControl &Control,
                         const LoopAccesses &Accesses, const VariableNames &Names,
                         const DominatorTree &Dominators, PositionKeys &Keys) {
  return MemoryAnalysis(L, Control, Accesses, Names, Dominators, Keys).run();
}

} // namespace mprof
