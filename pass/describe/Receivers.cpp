#include "pass/describe/Receivers.h"

#include "pass/describe/BlockFlow.h"
#include "pass/describe/OwnerFlow.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

StringRef symbolOfCallee(const CallBase &Call) {
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  return Callee ? Callee->getName() : "";
}

// What a function does, given what its callee does. The runtime goes on likewise with the frames.
Receiver receiveFrom(Receiver Inner, Receiver Outer) {
  if (Inner.Role == MPROF_RECEIVER_HANDS_ON) {
    if (!Outer.Name.empty() || Inner.Name.empty())
      return Outer;
    Inner.Role = Outer.Role == MPROF_RECEIVER_HANDS_ON ? Inner.Role : MPROF_RECEIVER_KEEPS;
    return Inner;
  }
  bool NamesOwner = Outer.Role != MPROF_RECEIVER_HANDS_ON && !Outer.Name.empty();
  return {Outer.Role == MPROF_RECEIVER_KEEPS ? MPROF_RECEIVER_KEEPS : MPROF_RECEIVER_FILLS,
          NamesOwner ? Outer.Name + "." + Inner.Name : Inner.Name, Inner.Storage,
          NamesOwner ? Outer.At : Inner.At};
}

} // namespace

mprof_receiver rowOf(const Receiver &Found, const Call &Of, Plan &P) {
  return {Found.Role, P.Strings.add(Found.Name), Found.Storage,
          Found.At && Found.At->getLine() ? P.place(Found.At) : Of.Row.place};
}

void WrittenReceivers::add(const CallBase &Call, Receiver Does) {
  Calls[writtenPositionOf(*Call.getDebugLoc())].push_back(
      {symbolOfCallee(Call).str(), std::move(Does)});
}

void WrittenReceivers::note(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram() || isFromLibrary(F.getSubprogram()->getFile()))
      continue;
    if (rulesFor(F).moves_owners) {
      noteOwners(F);
      continue;
    }
    BlockFlow Flow(F);
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (Call && !isa<IntrinsicInst>(Call) && I.getDebugLoc() && !I.getDebugLoc().getInlinedAt())
        add(*Call, Flow.receiverOf(*Call));
    }
  }
}

void WrittenReceivers::noteOwners(Function &F) {
  OwnerFlow Flow(F);
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    Receiver Owner =
        Call && !isa<IntrinsicInst>(Call) && I.getDebugLoc() ? Flow.receiverOf(*Call) : Receiver();
    if (!Owner.At)
      continue;
    StringRef Callee = symbolOfCallee(*Call);
    for (const DILocation *At = I.getDebugLoc(); At != Owner.At; At = At->getInlinedAt()) {
      if (!isFromLibrary(At->getFile()))
        Calls[writtenPositionOf(*At)].push_back({Callee.str(), {MPROF_RECEIVER_HANDS_ON, ""}});
      Callee = symbolOfScope(*At);
    }
    Calls[writtenPositionOf(*Owner.At)].push_back({Callee.str(), Owner});
  }
}

std::optional<Receiver> WrittenReceivers::findOne(const DILocation &At, StringRef Callee) const {
  // The program's author knows none of a library's variables.
  if (isFromLibrary(At.getScope()->getSubprogram()->getFile()))
    return Receiver{MPROF_RECEIVER_HANDS_ON, "", MPROF_STORAGE_TYPED, &At};
  auto Found = Calls.find(writtenPositionOf(At));
  if (!At.getLine() || Found == Calls.end())
    return std::nullopt;
  const auto *Match = find_if(Found->second, [&](auto &Each) { return Each.Callee == Callee; });
  if (Match == Found->second.end())
    Match = find_if(Found->second, [](auto &Each) {
      return Each.Does.Role != MPROF_RECEIVER_KEEPS || !Each.Does.Name.empty();
    });
  Receiver Does = Match == Found->second.end() ? Receiver() : Match->Does;
  Does.At = &At;
  return Does;
}

Receiver WrittenReceivers::find(const CallBase &Call,
                                function_ref<Receiver(const DILocation *)> Optimised) const {
  std::optional<Receiver> All;
  StringRef Callee = symbolOfCallee(Call);
  for (const DILocation *At = Call.getDebugLoc(); At; At = At->getInlinedAt()) {
    std::optional<Receiver> One = findOne(*At, Callee);
    if (!One)
      return All && !All->Name.empty() ? receiveFrom(*All, {}) : Optimised(At);
    bool IsFilled = All && All->Role == MPROF_RECEIVER_FILLS;
    if (One->Role == MPROF_RECEIVER_KEEPS && One->Name.empty() && !IsFilled)
      One = Optimised(At);
    All = All ? receiveFrom(*All, *One) : *One;
    if (All->Role == MPROF_RECEIVER_KEEPS)
      break;
    Callee = symbolOfScope(*At);
  }
  return All ? *All : Optimised(nullptr);
}

} // namespace mprof
