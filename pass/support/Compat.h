// Everything that differs between LLVM 14 and 22.
#ifndef MEMPROF_PASS_SUPPORT_COMPAT_H
#define MEMPROF_PASS_SUPPORT_COMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Transforms/Scalar/SROA.h"

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

#if LLVM_VERSION_MAJOR >= 22
#define MPROF_PASS_PLUGIN_H "llvm/Plugins/PassPlugin.h"
#else
#define MPROF_PASS_PLUGIN_H "llvm/Passes/PassPlugin.h"
#endif

namespace mprof {

inline bool hasPrefix(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.consume_front(Prefix);
}

inline llvm::PointerType *pointerTo(llvm::Type *Pointee) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::PointerType::getUnqual(Pointee->getContext());
#else
  return Pointee->getPointerTo();
#endif
}

// Drops what a function or a call claims about its use of memory.
template <typename Callable> void forgetMemoryEffects(Callable &C) {
#if LLVM_VERSION_MAJOR >= 16
  C.removeFnAttr(llvm::Attribute::Memory);
#else
  for (auto Kind :
       {llvm::Attribute::ReadNone, llvm::Attribute::ReadOnly, llvm::Attribute::WriteOnly,
        llvm::Attribute::ArgMemOnly, llvm::Attribute::InaccessibleMemOnly,
        llvm::Attribute::InaccessibleMemOrArgMemOnly})
    C.removeFnAttr(Kind);
#endif
  C.removeFnAttr(llvm::Attribute::Speculatable);
}

#if LLVM_VERSION_MAJOR >= 18
using CodeGenLevel = llvm::CodeGenOptLevel;
constexpr auto ObjectFileType = llvm::CodeGenFileType::ObjectFile;
#else
using CodeGenLevel = llvm::CodeGenOpt::Level;
constexpr auto ObjectFileType = llvm::CGFT_ObjectFile;
#endif

// The next two are templates so that only their users need the heavy headers.
template <typename Expander, typename Evolution>
Expander makeExpander(Evolution &SE, [[maybe_unused]] const llvm::DataLayout &Layout) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(SE, "mprof");
#else
  return Expander(SE, Layout, "mprof");
#endif
}

template <typename Expander, typename Expression, typename Evolution>
bool canExpandAt([[maybe_unused]] Expander &E, const Expression *S, llvm::Instruction *At,
                 [[maybe_unused]] Evolution &SE) {
#if LLVM_VERSION_MAJOR >= 15
  return E.isSafeToExpandAt(S, At);
#else
  return isSafeToExpandAt(S, At, SE);
#endif
}

// A promotion of scalars that leaves the branches as they are.
inline llvm::SROAPass makeSROA() {
#if LLVM_VERSION_MAJOR >= 16
  return llvm::SROAPass(llvm::SROAOptions::PreserveCFG);
#else
  return {};
#endif
}

// Whether SROA also replaces loads from variables that it cannot promote with what was stored.
constexpr bool SROAForwardsStores = LLVM_VERSION_MAJOR >= 20;

// When optimising, newer clangs describe a variable by each value that is stored to it, as if it
// were in a register. This declares its address instead, as they do at -O0.
inline void untrackAssignments([[maybe_unused]] llvm::Function &F) {
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::Instruction &I : llvm::instructions(F))
    for (llvm::DbgVariableRecord &Record : llvm::filterDbgVars(I.getDbgRecordRange())) {
      auto *Variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(
          Record.isDbgAssign() ? Record.getAddress() : nullptr);
      if (Variable &&
          Variable->getMetadata(llvm::LLVMContext::MD_DIAssignID) == Record.getAssignID())
        llvm::DbgVariableRecord::createDVRDeclare(Variable, Record.getVariable(),
                                                  Record.getExpression(), Record.getDebugLoc())
            ->insertBefore(&Record);
    }
  llvm::at::deleteAll(&F);
#endif
}

// Calls Visit with each debug intrinsic or record that takes effect at an instruction.
template <typename Visitor> void forEachDebugVariable(llvm::Instruction &I, Visitor Visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::DbgVariableRecord &Record : llvm::filterDbgVars(I.getDbgRecordRange())) {
    Visit(Record, Record.getVariableLocationOp(0), Record.isDbgDeclare());
    if (Record.isDbgAssign() && !Record.getExpression()->isFragment())
      Visit(Record, Record.getAddress(), true);
  }
#endif
  if (auto *Intrinsic = llvm::dyn_cast<llvm::DbgVariableIntrinsic>(&I))
    Visit(*Intrinsic, Intrinsic->getVariableLocationOp(0), Intrinsic->isAddressOfVariable());
}

} // namespace mprof

#endif
