#include "pass/plan/Plan.h"

#include "pass/plan/LoopPositions.h"
#include "pass/support/Language.h"
#include "pass/support/SourceNames.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {

mprof_string StringTable::add(StringRef String) {
  if (String.empty())
    return 0;
  auto [Entry, IsNew] = Offsets.try_emplace(String, Bytes.size());
  if (IsNew)
    Bytes.append(String.begin(), String.end()).push_back('\0');
  return Entry->second;
}

mprof_string StringTable::addSymbol(StringRef Symbol) {
  auto [Entry, IsNew] = Demangled.try_emplace(Symbol);
  if (IsNew)
    Entry->second = add(readableName(Symbol));
  return Entry->second;
}

mprof_string StringTable::addFile(const DIFile *File) {
  auto [Entry, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    Entry->second = add(pathOf(File));
  return Entry->second;
}

// Flang gives an OpenMP region no line of its own.
static unsigned firstLineOf(const Function &F) {
  unsigned Line = F.getSubprogram()->getLine();
  if (Line || !rulesFor(F).is_from_flang)
    return Line;
  for (const User *By : F.users())
    if (const auto *Fork = dyn_cast<Instruction>(By); Fork && Fork->getDebugLoc())
      return Fork->getDebugLoc().getLine();
  return 0;
}

Plan::Plan(Function &F, StringTable &Strings) : F(F), Strings(Strings) {
  const DISubprogram *Own = F.getSubprogram();
  mprof_string File =
      Own ? Strings.addFile(Own->getFile()) : Strings.add(mainFileOf(*F.getParent()));
  Places.push_back(
      {File, Own ? firstLineOf(F) : 0, 0, Strings.addSymbol(F.getName()), MPROF_NONE, MPROF_NONE});
}

mprof_string Plan::functionAt(const DILocation &Location) {
  const DISubprogram *Source = Location.getScope()->getSubprogram();
  StringRef Symbol = Source->getLinkageName();
  return Strings.addSymbol(Symbol.empty() ? Source->getName() : Symbol);
}

uint32_t Plan::placeOfLoop(const DILocation *Keyword) {
  const DILocation *At = reportedPosition(Keyword, F);
  uint32_t Place = place(At);
  if (At != Keyword)
    Places[Place].function = functionAt(*At); // it may be a caller's
  return Place;
}

uint32_t Plan::place(const DILocation *Location) {
  if (!Location)
    return 0;
  if (!Location->getLine())
    return place(Location->getInlinedAt());
  // Unrolled copies of an instruction differ in the numbers that LLVM 21 adds for debuggers.
  Location = DILocation::get(Location->getContext(), Location->getLine(), Location->getColumn(),
                             Location->getScope(), Location->getInlinedAt());
  if (auto Known = PlaceOfLocation.find(Location); Known != PlaceOfLocation.end())
    return Known->second;

  mprof_place Place = {Strings.addFile(Location->getFile()),
                       Location->getLine(),
                       Location->getColumn(),
                       Places[0].function,
                       MPROF_NONE,
                       MPROF_NONE};
  if (const DILocation *Caller = Location->getInlinedAt()) {
    Place.function = functionAt(*Location);
    Place.inlined_at = place(Caller);
  }
  Places.push_back(Place);
  return PlaceOfLocation[Location] = Places.size() - 1;
}

} // namespace mprof
