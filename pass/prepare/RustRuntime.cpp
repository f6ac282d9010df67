#include "pass/prepare/RustRuntime.h"

#include "pass/support/Compat.h"
#include "pass/support/RustSymbols.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"

#include <cstdlib>

using namespace llvm;

namespace mprof {
namespace {

// A wrapper goes by the name of the function of Rust's that it serves. A modelled call of that
// function then leaves the accesses to it.
void defineWrapper(Module &M, StringRef Symbol, StringRef Name, FunctionType *Type,
                   StringMap<std::string> &Names) {
  Function *Wrapper = Function::Create(Type, GlobalValue::WeakAnyLinkage, "__wrap_" + Symbol, M);
  Wrapper->setVisibility(GlobalValue::HiddenVisibility);
  Wrapper->setDoesNotThrow();
  Names[Wrapper->getName()] = Name.str();
  // The object may also go into an archive, and from there into a link that wraps nothing.
  Function *Real = Function::Create(Type, GlobalValue::ExternalWeakLinkage, "__real_" + Symbol, M);
  Names[Real->getName()] = Symbol.str();

  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Wrapper));
  if (!M.debug_compile_units().empty()) {
    // As part of the library, it leaves the naming of blocks to its callers.
    DIBuilder Debug(M, /*AllowUnresolved=*/true, *M.debug_compile_units_begin());
    DIFile *File = Debug.createFile("allocator", "/rustc");
    DISubprogram *Source = Debug.createFunction(
        File, Name, "", File, 1, Debug.createSubroutineType(Debug.getOrCreateTypeArray({})), 1,
        DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
    Debug.finalizeSubprogram(Source);
    Wrapper->setSubprogram(Source);
    Builder.SetCurrentDebugLocation(DILocation::get(M.getContext(), 1, 0, Source));
  }
  Value *Result =
      Builder.CreateCall(Real, SmallVector<Value *>(make_pointer_range(Wrapper->args())));
  Builder.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
}

} // namespace

void keepHookedCalls(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !(F.getName().contains("__rust_") || F.getName().contains("5scope")))
      continue;
    std::string Path = rustPath(F.getName());
    if (Path == "std::thread::scoped::scope" || hasPrefix(Path, "__rust_")) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
    }
    // Callers would stop passing a size that the allocator ignores, if they could count on its
    // body.
    if (hasPrefix(Path, "__rust_") && F.hasExternalLinkage())
      F.setLinkage(GlobalValue::WeakODRLinkage);
  }
}

void wrapAllocator(Module &M, StringMap<std::string> &Names) {
  if (!std::getenv("MPROF_WRAPS_ALLOCATOR"))
    return;
  IRBuilder<> Types(M.getContext());
  Type *Pointer = pointerTo(Types.getInt8Ty()), *Size = Types.getInt64Ty();
  auto Define = [&](StringRef Symbol, StringRef Name, Type *Result, ArrayRef<Type *> Parameters) {
    defineWrapper(M, Symbol, Name, FunctionType::get(Result, Parameters, false), Names);
  };
  Define("malloc", "__rust_alloc", Pointer, {Size});
  Define("posix_memalign", "__rust_alloc", Types.getInt32Ty(), {Pointer, Size, Size});
  Define("calloc", "__rust_alloc_zeroed", Pointer, {Size, Size});
  Define("realloc", "__rust_realloc", Pointer, {Pointer, Size});
  Define("free", "__rust_dealloc", Types.getVoidTy(), {Pointer});
}

} // namespace mprof
