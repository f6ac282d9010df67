#include "pass/describe/CompiledCopy.h"

#include "pass/describe/MachineGraph.h"
#include "pass/support/Compat.h"
#include "pass/x86/MachineFacts.h"
#include "pass/x86/Target.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace mprof {
namespace {

[[noreturn]] void giveUp() { _exit(EXIT_FAILURE); }

template <typename T> T orGiveUp(Expected<T> Result) {
  if (!Result)
    giveUp();
  return std::move(*Result);
}

// The handlers inherited from clang would print a crash report and delete the real output.
void failQuietly(LLVMContext &Context) {
  struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo & /*Ignored*/) override { return true; }
  };
  Context.setDiagnosticHandler(std::make_unique<Silence>());
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { giveUp(); });
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGINT, SIGTERM, SIGPIPE})
    (void)std::signal(Signal, [](int) { giveUp(); });
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

// Other functions would only take time, and an unsplit coroutine crashes the back end.
void keepOnly(Module &M, ArrayRef<Function *> Functions) {
  DenseSet<Function *> Kept(Functions.begin(), Functions.end());
  for (Function &F : M) {
    if (F.isDeclaration() || Kept.contains(&F))
      continue;
    F.dropAllReferences();
    IRBuilder<>(BasicBlock::Create(M.getContext(), "", &F)).CreateUnreachable();
  }
}

void numberInstructions(Module &M, ArrayRef<Function *> Functions) {
  DenseMap<Instruction *, unsigned> Lines;
  for (Function *F : Functions) {
    unsigned Line = 0;
    for (Instruction &I : instructions(*F))
      Lines[&I] = ++Line;
  }
  StripDebugInfo(M);
  if (!M.getModuleFlag("Debug Info Version"))
    M.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder Builder(M);
  DIFile *File = Builder.createFile("copy", "");
  Builder.createCompileUnit(dwarf::DW_LANG_C, File, "", true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
  DISubroutineType *Signature = Builder.createSubroutineType(Builder.getOrCreateTypeArray({}));
  for (Function *F : Functions) {
    if (F->hasPrivateLinkage())
      F->setLinkage(GlobalValue::InternalLinkage); // so that it has a symbol
    F->setSubprogram(Builder.createFunction(File, "f", "", File, 1, Signature, 1, DINode::FlagZero,
                                            DISubprogram::SPFlagDefinition));
    for (Instruction &I : instructions(*F))
      I.setDebugLoc(DILocation::get(M.getContext(), Lines.lookup(&I), 0, F->getSubprogram()));
  }
  Builder.finalize();
}

std::unique_ptr<TargetMachine> makeMachine(const Module &M, unsigned OptLevel) {
  std::string Problem;
  const Target *BackEnd = TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!BackEnd)
    giveUp();
  TargetOptions Options;
  Options.FunctionSections = true;
  Reloc::Model Model = M.getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_;
  return std::unique_ptr<TargetMachine>(
      BackEnd->createTargetMachine(M.getTargetTriple(), x86::BaselineProcessor, "", Options, Model,
                                   M.getCodeModel(), CodeGenLevel(OptLevel)));
}

class ObjectReader {
public:
  ObjectReader(const TargetMachine &Machine, const object::ObjectFile &Object)
      : Info(*Machine.getMCInstrInfo()), Dwarf(DWARFContext::create(Object)),
        Context(Machine.getTargetTriple(), Machine.getMCAsmInfo(), Machine.getMCRegisterInfo(),
                Machine.getMCSubtargetInfo()),
        Disassembler(
            Machine.getTarget().createMCDisassembler(*Machine.getMCSubtargetInfo(), Context)),
        Lines(Dwarf->getLineTableForUnit(Dwarf->getUnitAtIndex(0))) {
    for (const object::SymbolRef &Symbol : Object.symbols())
      if (orGiveUp(Symbol.getType()) == object::SymbolRef::ST_Function)
        Symbols[orGiveUp(Symbol.getName())] = Symbol;
  }

  CompiledFunction read(const Function &F, const MachineGraph &Graph) const {
    auto Symbol = Symbols.find(GlobalValue::dropLLVMManglingEscape(F.getName()));
    if (Symbol == Symbols.end())
      giveUp();
    object::SectionRef Section = *orGiveUp(Symbol->second.getSection());
    uint64_t Start = orGiveUp(Symbol->second.getValue());
    ArrayRef<uint8_t> Bytes = arrayRefFromStringRef(orGiveUp(Section.getContents()))
                                  .slice(Start, object::ELFSymbolRef(Symbol->second).getSize());
    CompiledFunction Read = {Graph.Size, {}, Graph.Stretches, Graph.Edges};
    Read.Size.Code = Bytes.size();
    for (uint64_t Offset = 0, Size = 0; Offset < Bytes.size(); Offset += Size ? Size : 1) {
      MCInst Decoded;
      if (!Disassembler->getInstruction(Decoded, Size, Bytes.slice(Offset), Offset, nulls()))
        continue;
      uint32_t Index = lineAt({Start + Offset, Section.getIndex()}) - 1;
      if (Index >= Graph.Code.size())
        continue;
      MachineInstruction Each = Graph.Code[Index];
      Each.Offset = Offset;
      Each.Size = Size;
      StringRef Opcode = Info.getName(Decoded.getOpcode());
      std::tie(Each.Reads, Each.Writes) = x86::accessesOf(Opcode, Info.get(Decoded.getOpcode()));
      if (x86::isPadding(Opcode)) {
        auto Padding = Graph.PaddingAfter.find(Index);
        if (Padding == Graph.PaddingAfter.end())
          continue;
        Each = {Padding->second, 0, Each.Offset, Each.Size, MachineInstruction::Padding, {}, {}};
      }
      Read.Code.push_back(Each);
    }
    return Read;
  }

private:
  uint32_t lineAt(object::SectionedAddress Address) const {
    uint32_t Row = Lines->lookupAddress(Address);
    return Row == Lines->UnknownRowIndex ? 0 : Lines->Rows[Row].Line;
  }

  const MCInstrInfo &Info;
  std::unique_ptr<DWARFContext> Dwarf;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Disassembler;
  const DWARFDebugLine::LineTable *Lines;
  StringMap<object::SymbolRef> Symbols;
};

// The child and its parent are the same program, so plain bytes can go through the pipe.
template <typename Row> void send(raw_ostream &Pipe, const Row *Rows, size_t Count) {
  Pipe.write(reinterpret_cast<const char *>(Rows), Count * sizeof(Row));
}

template <typename Row> void send(raw_ostream &Pipe, const std::vector<Row> &Rows) {
  size_t Count = Rows.size();
  send(Pipe, &Count, 1);
  send(Pipe, Rows.data(), Count);
}

template <typename Row> bool receive(StringRef &Bytes, Row *Rows, size_t Count) {
  if (Bytes.size() < Count * sizeof(Row))
    return false;
  std::copy_n(Bytes.data(), Count * sizeof(Row), reinterpret_cast<char *>(Rows));
  Bytes = Bytes.drop_front(Count * sizeof(Row));
  return true;
}

template <typename Row> bool receive(StringRef &Bytes, std::vector<Row> &Rows) {
  size_t Count = 0;
  if (!receive(Bytes, &Count, 1))
    return false;
  Rows.resize(Count);
  return receive(Bytes, Rows.data(), Count);
}

// The child has its own copy of the whole process, so it is free to spoil the module.
[[noreturn]] void runChild(Module &M, ArrayRef<Function *> Functions, unsigned OptLevel, int Pipe) {
  failQuietly(M.getContext());
  keepOnly(M, Functions);
  numberInstructions(M, Functions);

  std::unique_ptr<TargetMachine> Machine = makeMachine(M, OptLevel);
  SmallString<0> Bytes;
  raw_svector_ostream Stream(Bytes);
  GraphRecorder Passes(Functions);
  if (Machine->addPassesToEmitFile(Passes, Stream, nullptr, ObjectFileType))
    giveUp();
  Passes.run(M);

  x86::registerDisassembler();
  auto Object = orGiveUp(object::ObjectFile::createObjectFile(MemoryBufferRef(Bytes, "")));
  ObjectReader Compiled(*Machine, *Object);
  raw_fd_ostream Parent(Pipe, true);
  for (Function *F : Functions) {
    if (!Passes.Graphs.count(F))
      giveUp();
    CompiledFunction Read = Compiled.read(*F, Passes.Graphs[F]);
    send(Parent, &Read.Size, 1);
    send(Parent, Read.Code);
    send(Parent, Read.Stretches);
    send(Parent, Read.Edges);
  }
  Parent.close();
  _exit(EXIT_SUCCESS);
}

} // namespace

std::vector<CompiledFunction> compileCopy(Module &M, ArrayRef<Function *> Functions,
                                          unsigned OptLevel) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return {};
  pid_t Child = fork();
  if (Child == 0) {
    close(Pipe[0]);
    runChild(M, Functions, OptLevel, Pipe[1]);
  }
  close(Pipe[1]);
  SmallString<0> Bytes;
  bool Failed = errorToBool(sys::fs::readNativeFileToEOF(Pipe[0], Bytes));
  close(Pipe[0]);
  int Status = 0;
  if (Child < 0 || (sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) > 0 && Status) || Failed)
    return {};
  std::vector<CompiledFunction> Compiled(Functions.size());
  StringRef Rest = Bytes;
  for (CompiledFunction &Each : Compiled)
    if (!receive(Rest, &Each.Size, 1) || !receive(Rest, Each.Code) ||
        !receive(Rest, Each.Stretches) || !receive(Rest, Each.Edges))
      return {};
  return Compiled;
}

} // namespace mprof
