#include "pass/rewrite/Linkage.h"

#include "pass/rewrite/PackedTables.h"
#include "pass/support/Compat.h"
#include "pass/x86/Probes.h"
#include "pass/x86/Target.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstddef>
#include <dlfcn.h>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "mprof_loader_start: .incbin \"" MPROF_LOADER_BITCODE "\"\n"
    "mprof_loader_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char mprof_loader_start[],
    mprof_loader_end[];

using namespace llvm;

namespace mprof {
namespace {

// Before every constructor that a program can write.
constexpr StringLiteral ConstructorSection = ".init_array.00001";

// Objects made for different contracts must not share a loader: the runtime has to see both.
std::string versioned(StringRef Name) {
  return (Name + ".v" + Twine(MPROF_CONTRACT_VERSION)).str();
}

void linkLoader(Module &M) {
  StringRef Bitcode(mprof_loader_start,
                    uintptr_t(mprof_loader_end) - uintptr_t(mprof_loader_start));
  std::unique_ptr<Module> Loader =
      cantFail(parseBitcodeFile(MemoryBufferRef(Bitcode, "loader"), M.getContext()));
  for (NamedMDNode &Flags : make_early_inc_range(Loader->named_metadata()))
    Flags.eraseFromParent();
  Loader->setTargetTriple(M.getTargetTriple());
  Loader->setDataLayout(M.getDataLayout());
  for (Function &F : *Loader)
    if (!F.isDeclaration())
      F.addFnAttr(DoneAttribute);
  for (GlobalObject &Shared : Loader->global_objects()) {
    if (!Shared.hasHiddenVisibility())
      continue;
    bool IsApi = Shared.getName() == "mprof_api"; // memprof.h defines it too
    if (!IsApi)
      Shared.setName(versioned(Shared.getName()));
    if (Shared.isDeclaration())
      continue;
    Shared.setLinkage(GlobalValue::WeakAnyLinkage);
    if (auto *Data = dyn_cast<GlobalVariable>(&Shared))
      Data->setSection(x86::NearSection);
    if (!IsApi)
      Shared.setComdat(Loader->getOrInsertComdat(Shared.getName()));
  }
  if (Linker::linkModules(M, std::move(Loader)))
    M.getContext().emitError("memprof: this module's symbols clash with those of the loader");
}

std::string runtimePath() {
  Dl_info Plugin;
  dladdr(mprof_loader_start, &Plugin);
  SmallString<256> Path;
  (void)sys::fs::real_path(Plugin.dli_fname, Path);
  sys::path::remove_filename(Path);
  sys::path::append(Path, "libmemprof.so");
  return Path.str().str();
}

GlobalVariable *addPrivate(Module &M, Constant *Value, bool IsConstant, const Twine &Name) {
  auto *Added = new GlobalVariable(M, Value->getType(), IsConstant, GlobalValue::PrivateLinkage,
                                   Value, "mprof." + Name);
  Added->setAlignment(Align(8));
  return Added;
}

// A struct mprof_module: the two pointers, and plain words around them.
StructType *moduleType(LLVMContext &Context) {
  constexpr size_t Tail = sizeof(mprof_module) - offsetof(mprof_module, strings_size);
  Type *Word = Type::getInt32Ty(Context), *Pointer = pointerTo(Type::getInt8Ty(Context));
  return StructType::get(Word, Word, Pointer, Pointer,
                         ArrayType::get(Word, Tail / sizeof(uint32_t)));
}

} // namespace

Constant *requireLink(Module &M) {
  if (!M.getNamedGlobal(versioned("mprof_link")))
    linkLoader(M);
  return M.getNamedGlobal(versioned("mprof_link"));
}

ModuleTables::ModuleTables(Module &M)
    : M(M), Descriptor(addPrivate(M, Constant::getNullValue(moduleType(M.getContext())), false,
                                  "module")) {}

Constant *ModuleTables::addFunction(const Plan &P) {
  LargestFrame = std::max(LargestFrame, x86::Probes::frameSize(P));
  uint32_t Instructions = 0;
  for (const Block &Each : P.Blocks)
    Instructions += Each.Row.instructions;
  LongestFunction = std::max(LongestFunction, Instructions);

  std::string Packed = packTables(P);
  GlobalVariable *Tables =
      addPrivate(M, ConstantDataArray::getString(M.getContext(), Packed, false), true, "tables");
  // Nothing here points at the code, so the linker can still discard a function that is not used.
  GlobalVariable *Function = addPrivate(
      M,
      ConstantStruct::getAnon({Constant::getNullValue(Descriptor->getType()), Descriptor, Tables,
                               ConstantInt::get(Type::getInt64Ty(M.getContext()), Packed.size())}),
      false, "function");
  // Only where it is needed, since the linker cannot discard part of a section.
  if (M.getCodeModel() && *M.getCodeModel() > CodeModel::Kernel)
    Function->setSection(x86::NearSection);
  Tables->setComdat(P.F.getComdat());
  Function->setComdat(P.F.getComdat());
  return Function;
}

void ModuleTables::finish(mprof_module Description, const StringTable &Strings) {
  LLVMContext &Context = M.getContext();
  Description.strings_size = Strings.bytes().size();
  std::string Packed = packStrings(Strings.bytes());
  Description.packed_size = Packed.size();
  Description.longest_function = LongestFunction;
  ArrayRef<uint32_t> Words(reinterpret_cast<const uint32_t *>(&Description),
                           sizeof Description / sizeof(uint32_t));
  StructType *Layout = moduleType(Context);
  Type *Word = Layout->getElementType(0), *Pointer = Layout->getElementType(2);
  Constant *Bytes =
      addPrivate(M, ConstantDataArray::getString(Context, Packed, false), true, "strings");
  ArrayRef<uint32_t> Tail =
      Words.drop_front(offsetof(mprof_module, strings_size) / sizeof(uint32_t));
  Descriptor->setInitializer(ConstantStruct::get(
      Layout, ConstantInt::get(Word, MPROF_CONTRACT_VERSION),
      ConstantInt::get(Word, Description.flags), Constant::getNullValue(Pointer),
      ConstantExpr::getPointerCast(Bytes, Pointer), ConstantDataArray::get(Context, Tail)));
  reserveIdleFrame();
  addConstructor();
}

void ModuleTables::reserveIdleFrame() {
  GlobalVariable *Old = M.getNamedGlobal(versioned("mprof_idle_frame"));
  uint64_t Size = std::max<uint64_t>({1, LargestFrame, Old->getValueType()->getArrayNumElements()});
  Type *Bytes = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
  auto *New = new GlobalVariable(M, Bytes, false, GlobalValue::CommonLinkage,
                                 Constant::getNullValue(Bytes));
  New->setVisibility(GlobalValue::HiddenVisibility);
  New->setAlignment(Align(8));
  New->takeName(Old);
  Old->replaceAllUsesWith(ConstantExpr::getPointerCast(New, Old->getType()));
  Old->eraseFromParent();
}

void ModuleTables::addConstructor() {
  Function *Load = M.getFunction(versioned("mprof_load"));
  ArrayRef<Type *> Parameters = Load->getFunctionType()->params();
  Function *Constructor =
      Function::Create(FunctionType::get(Load->getReturnType(), Parameters.take_back(2), false),
                       GlobalValue::InternalLinkage, "mprof.constructor", M);
  Constructor->addFnAttr(DoneAttribute);
  Constructor->setDoesNotThrow();
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Constructor));
  std::string Path = runtimePath();
  std::string Complaint = "memprof: running unprofiled: cannot load " + Path +
                          " (a static or setuid program must be linked by memprof-cc)\n";
  Builder.CreateCall(
      Load, {Builder.CreatePointerCast(Descriptor, Parameters[0]),
             Builder.CreatePointerCast(Builder.CreateGlobalString(Path), Parameters[1]),
             Builder.CreatePointerCast(Builder.CreateGlobalString(Complaint), Parameters[2]),
             Builder.getInt64(Complaint.size()), Constructor->getArg(0), Constructor->getArg(1)});
  Builder.CreateRetVoid();
  // glibc passes argc and argv to constructors, but the type of llvm.global_ctors forbids them.
  GlobalVariable *Entry = addPrivate(M, Constructor, false, "init");
  Entry->setSection(ConstructorSection);
  appendToCompilerUsed(M, Entry);
}

} // namespace mprof
