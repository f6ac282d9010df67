#include "pass/copies/Survivors.h"

#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace mprof {

Survivors::Survivors(const LoopMemory &Memory) : Memory(Memory) {
  for (const Location &Each : Memory.Locations) {
    SmallSet<PositionKey, 4> Seen;
    for (const WrittenAccess &Access : Each.Accesses)
      Sharers[Access.Key] += Seen.insert(Access.Key).second;
  }
}

unsigned Survivors::mostCopies() const {
  DenseMap<PositionKey, unsigned> Written;
  for (const Location &Each : Memory.Locations)
    for (const WrittenAccess &Access : Each.Accesses)
      if (!Access.IsNested)
        ++Written[Access.Key];
  unsigned Most = 1;
  for (const auto &Position : Written)
    Most = std::max(Most, Counts.lookup(Position.first) / Position.second);
  return Most;
}

bool Survivors::survives(const WrittenAccess &Access, unsigned Copies) const {
  return Counts.lookup(Access.Key) >= Sharers.lookup(Access.Key) * Copies ||
         any_of(Access.CallKeys, [&](PositionKey Call) { return Counts.count(Call); });
}

bool Survivors::lacksStores(const Location &Of) const {
  return none_of(Of.Accesses,
                 [&](const WrittenAccess &Each) { return Each.IsStore && survives(Each, 1); });
}

// Another access of the same kind to the same address shows the same dependences. The store of
// `x += y` shows those of its load.
bool Survivors::hasStandIn(const Location &Of, const WrittenAccess &Lost, unsigned Copies) const {
  return any_of(Of.Accesses, [&](const WrittenAccess &Other) {
    bool IsAlike = Other.IsStore == Lost.IsStore;
    bool ShowsAsMuch = Of.IsSettled ? IsAlike || (Lost.Reduction && Other.IsStore)
                                    : Other.Reduction == Lost.Reduction &&
                                          (IsAlike || (Lost.Reduction && Other.IsStore));
    bool MayBeFirstValue = Of.MayObserveReduction && !Other.IsStore && !Other.Reduction &&
                           Counts.count(Other.Key) && !InOwnLoop.contains(Other.Key);
    return ShowsAsMuch && !MayBeFirstValue && survives(Other, Copies);
  });
}

static auto mayBeVariableOf(const Location &Of) {
  return [&Of](StringRef Name) { return !Of.IsInVariable || Name == Of.Variable->getName(); };
}

bool Survivors::takeUnplaced(const Location &Of, bool IsStore, unsigned Copies) {
  for (unsigned Copy = 0; Copy < Copies; ++Copy) {
    auto StandIn = find_if(Unplaced[IsStore], mayBeVariableOf(Of));
    if (StandIn == Unplaced[IsStore].end())
      return false;
    Unplaced[IsStore].erase(StandIn);
  }
  return true;
}

bool Survivors::accountsFor(const Location &Of, unsigned Copies) {
  // To keep one address in a register, the optimiser had to prove that nothing else reaches it.
  if (Of.Used != Location::Plain && lacksStores(Of))
    return true;
  if ((Of.IsSettled && !Of.MayMeetOthers) ||
      (Of.MayBeHoisted && !IsPeeled && any_of(Hoisted, mayBeVariableOf(Of))))
    return true;
  Copies = Of.IsSettled || Of.Used != Location::Plain ? 1 : Copies;
  bool LosesLoad = false, LosesStore = false, FollowsStore = false;
  for (const WrittenAccess &Access : Of.Accesses) {
    bool MayBeForwarded = Access.IsCovered || (Of.IsSettled && FollowsStore && !Access.IsStore);
    FollowsStore |= Access.IsStore;
    if (MayBeForwarded || hasStandIn(Of, Access, Copies))
      continue;
    if (Of.MayObserveReduction && !Access.Reduction)
      return false;
    // Positions are lost by leaving an inner loop, or by merging accesses to one address.
    auto IsAlike = [&](const WrittenAccess &Other) { return Other.IsStore == Access.IsStore; };
    if (Access.IsCertain && count_if(Of.Accesses, IsAlike) == 1)
      return false;
    LosesLoad |= !Access.IsStore;
    LosesStore |= Access.IsStore;
  }
  return (!LosesLoad || takeUnplaced(Of, /*IsStore=*/false, Copies)) &&
         (!LosesStore || takeUnplaced(Of, /*IsStore=*/true, Copies));
}

} // namespace mprof
