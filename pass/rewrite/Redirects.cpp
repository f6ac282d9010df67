#include "pass/rewrite/Redirects.h"

#include "pass/support/Compat.h"
#include "pass/support/Library.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <cstddef>

using namespace llvm;

namespace mprof {
namespace {

struct Redirect {
  const char *Name, *Signature;
  bool IsAnnotation;
};

constexpr Redirect Redirects[] = {
#define REDIRECT(name, signature, kind) {#name, signature, false},
#define ANNOTATION(name, signature, kind) {#name, signature, true},
#include "memprof/redirects.def"
#undef REDIRECT
};

Value *loadPointer(IRBuilder<> &Builder, Value *Base, uint64_t Index) {
  Function *Stub = Builder.GetInsertBlock()->getParent();
  Type *Pointer = Stub->getType();
  Value *Array = Builder.CreatePointerCast(Base, pointerTo(Pointer));
  return Builder.CreateLoad(Pointer, Builder.CreateConstGEP1_64(Pointer, Array, Index));
}

void returnIfNull(IRBuilder<> &Builder, Value *Target) {
  Function *Stub = Builder.GetInsertBlock()->getParent();
  auto *Absent = BasicBlock::Create(Stub->getContext(), "absent", Stub);
  auto *Present = BasicBlock::Create(Stub->getContext(), "present", Stub);
  Builder.CreateCondBr(Builder.CreateIsNull(Target), Absent, Present);
  IRBuilder<>(Absent).CreateRetVoid();
  Builder.SetInsertPoint(Present);
}

// A tail call forwards variable arguments too.
void jumpTo(IRBuilder<> &Builder, Value *Target) {
  Function *Stub = Builder.GetInsertBlock()->getParent();
  SmallVector<Value *> Arguments(make_pointer_range(Stub->args()));
  CallInst *Call = Builder.CreateCall(Stub->getFunctionType(), Target, Arguments);
  Call->setTailCallKind(CallInst::TCK_MustTail);
  if (Call->getType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateRet(Call);
}

void defineStub(Function &Stub, Function &Original, Constant *Link, uint64_t Index) {
  LLVMContext &Context = Stub.getContext();
  IRBuilder<> Builder(BasicBlock::Create(Context, "", &Stub));
  auto *Attached = BasicBlock::Create(Context, "attached", &Stub);
  auto *Unattached = BasicBlock::Create(Context, "unattached", &Stub);
  Value *Table = loadPointer(Builder, Link, offsetof(mprof_link, redirects) / sizeof(void *));
  Builder.CreateCondBr(Builder.CreateIsNull(Table), Unattached, Attached);

  Builder.SetInsertPoint(Attached);
  jumpTo(Builder, loadPointer(Builder, Table, Index));

  Builder.SetInsertPoint(Unattached);
  if (Original.hasExternalWeakLinkage())
    returnIfNull(Builder, &Original);
  jumpTo(Builder, &Original);
}

void redirect(Function &Original, Constant *Link, uint64_t Index) {
  Module &M = *Original.getParent();
  // One stub for each executable or library, so that its pointers to the function compare equal.
  Function *Stub = Function::Create(Original.getFunctionType(), GlobalValue::LinkOnceODRLinkage,
                                    "mprof.redirect." + Original.getName(), M);
  Stub->setVisibility(GlobalValue::HiddenVisibility);
  Stub->setComdat(M.getOrInsertComdat(Stub->getName()));
  Stub->addFnAttr(Attribute::NoInline);
  Stub->addFnAttr("thunk");
  Original.replaceAllUsesWith(Stub);
  defineStub(*Stub, Original, Link, Index);
}

} // namespace

void redirectCalls(Module &M, Constant *Link) {
  for (const Redirect &Row : Redirects) {
    Function *Original = M.getFunction(Row.Name);
    if (!Original || !Original->isDeclaration() || Original->use_empty())
      continue;
    FunctionType *Type = Original->getFunctionType();
    bool LacksPrototype = Type->isVarArg() && Type->getNumParams() == 0 && !Row.IsAnnotation;
    if (!LacksPrototype && !hasSignature(*Type, Row.Signature))
      continue;
    if (Row.IsAnnotation) {
      Original->setLinkage(GlobalValue::ExternalWeakLinkage);
      Original->setDSOLocal(false);
    } else if (Original->hasExternalWeakLinkage()) {
      continue; // The program tests its address.
    }
    redirect(*Original, Link, &Row - Redirects);
  }
}

} // namespace mprof
