#include "pass/prepare/IndirectAllocators.h"

#include "pass/support/Library.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace mprof {
namespace {

// Empty unless the call could be of that allocator.
StringRef possibleAllocator(const CallBase &Call) {
  const FunctionType &Type = *Call.getFunctionType();
  if (!Call.isIndirectCall() || Call.isMustTailCall() || Type.isVarArg() || Call.arg_empty() ||
      !Type.params().back()->isIntegerTy(64) || Call.getCallingConv() != CallingConv::C)
    return {};
  // As `this` is, in a virtual call.
  if (Call.paramHasAttr(0, Attribute::Dereferenceable))
    return {};
  if (hasSignature(Type, "p:i"))
    return "malloc";
  if (hasSignature(Type, "p:ii"))
    return "calloc";
  return hasSignature(Type, "p:pi") ? "realloc" : "";
}

} // namespace

void exposeIndirectAllocators(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !possibleAllocator(*Call).empty())
      Calls.push_back(Call);
  Module &M = *F.getParent();
  for (CallBase *Call : Calls) {
    StringRef Name = possibleAllocator(*Call);
    // Weak, so that a program without it still links.
    if (!M.getNamedValue(Name))
      Function::Create(Call->getFunctionType(), GlobalValue::ExternalWeakLinkage, Name, M);
    Function *Allocator = M.getFunction(Name);
    if (Allocator && Allocator->getFunctionType() == Call->getFunctionType())
      promoteCallWithIfThenElse(*Call, Allocator);
  }
}

} // namespace mprof
