// Where the pass joins clang's pipeline, and the order of its steps.
//
// The source view is instrumented before the optimiser runs, and the optimized view after it. What
// cannot be instrumented early, such as a coroutine that is not yet split, is left for the end.
#include "pass/copies/LoopTables.h"
#include "pass/describe/DataNames.h"
#include "pass/describe/Globals.h"
#include "pass/describe/MachineCode.h"
#include "pass/describe/Nests.h"
#include "pass/describe/OutlinedNames.h"
#include "pass/flang/Marks.h"
#include "pass/loops/WorkSharing.h"
#include "pass/prepare/Exclusions.h"
#include "pass/prepare/IndirectAllocators.h"
#include "pass/prepare/Iterators.h"
#include "pass/prepare/RustRuntime.h"
#include "pass/prepare/SourceView.h"
#include "pass/rewrite/Linkage.h"
#include "pass/rewrite/Redirects.h"
#include "pass/rewrite/Rewrite.h"
#include "pass/support/AccessLines.h"
#include "pass/support/Compat.h"
#include "pass/support/SourceNames.h"
#include "pass/survey/Hints.h"
#include "pass/survey/Survey.h"
#include "pass/x86/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include MPROF_PASS_PLUGIN_H

using namespace llvm;

namespace mprof {
namespace {

constexpr StringLiteral FinishedModule = "mprof.finished";

StringRef environment(const char *Name) { return StringRef(std::getenv(Name)).trim(); }

// One module's way through the pipeline.
class Instrumenter {
public:
  explicit Instrumenter(unsigned OptLevel) : OptLevel(OptLevel) {}

  bool wantsSourceView() const {
    StringRef View = environment("MEMPROF_VIEW");
    return View.empty() ? OptLevel == 0 : View.equals_insensitive("source");
  }

  void begin(Module &M, ModuleAnalysisManager &Analyses) {
    if (!accepts(M))
      return;
    if (rulesFor(M).is_from_flang)
      flang::addMarks(M, Written.Headings.Fortran);
    Data.note(M);
    OutlinedNames = nameOutlinedFunctions(M);
    for (Function *F : findExcluded(M)) {
      LeftOut.insert(writtenName(*F));
      F->addFnAttr(DoneAttribute);
      if (!F->hasFnAttribute(Attribute::AlwaysInline))
        F->addFnAttr(Attribute::NoInline);
    }
    for (Function &F : M)
      if (F.hasLocalLinkage())
        StaticFunctions.insert(F.getName());
    keepHookedCalls(M);
    for (Function &F : M)
      if (F.getSubprogram() && rulesFor(F).iterates_in_library && hasLoops(F))
        markLoops(F, functionAnalyses(M, Analyses));
    for (Function &F : M)
      if (!rulesFor(M).is_from_flang && M.getModuleFlag("openmp") && hasLoops(F))
        unlistBookkeeping(F, functionAnalyses(M, Analyses));
    std::vector<Function *> ToBeOptimised;
    for (Function &F : M)
      if (F.getSubprogram() && !F.hasFnAttribute(DoneAttribute) && hasLoops(F) &&
          (!wantsSourceView() || F.isPresplitCoroutine()))
        ToBeOptimised.push_back(&F);
    Written.note(M, ToBeOptimised, functionAnalyses(M, Analyses));
  }

  void instrumentSource(Module &M, ModuleAnalysisManager &Analyses) {
    if (!accepts(M))
      return;
    for (Function *F : candidates(M))
      if (hasLoops(*F))
        Mentioned[F] = findMentions(*F);
    prepareSourceView(candidates(M), functionAnalyses(M, Analyses));
    for (Function *F : candidates(M))
      noteNests(*F, functionAnalyses(M, Analyses));
    instrument(M, Analyses, /*AsWritten=*/true);
  }

  void noteNests(Function &F, FunctionAnalysisManager &Analyses) {
    if (!accepts(*F.getParent()) || F.hasFnAttribute(DoneAttribute))
      return;
    if (rulesFor(F).iterates_in_library)
      SourceLoops(Written).restoreKeywords(Analyses.getResult<LoopAnalysis>(F));
    Modelled.note(F, Analyses);
  }

  void end(Module &M, ModuleAnalysisManager &Analyses) {
    if (!accepts(M))
      return;
    for (Function &F : M) {
      restoreAccessLines(F);
      if (F.isPresplitCoroutine() && !F.isDeclaration())
        LeftOut.insert(readableName(F.getName()));
    }
    wrapAllocator(M, OutlinedNames);
    instrument(M, Analyses, /*AsWritten=*/false);
    if (any_of(M, [](Function &F) { return !F.isDeclaration(); }))
      redirectCalls(M, requireLink(M));
    M.getOrInsertNamedMetadata(FinishedModule);
  }

private:
  bool accepts(Module &M) {
    if (!Checked)
      Accepted = !M.getNamedMetadata(FinishedModule) && check(M);
    Checked = true;
    return Accepted;
  }

  static bool check(Module &M) {
    StringRef View = environment("MEMPROF_VIEW");
    if (!View.empty() && !View.equals_insensitive("source") &&
        !View.equals_insensitive("optimized")) {
      M.getContext().emitError("memprof: MEMPROF_VIEW is '" + View + "'; use source or optimized");
      return false;
    }
    Triple Target(M.getTargetTriple());
    if (x86::isSupported(Target))
      return true;
    M.getContext().diagnose(DiagnosticInfoInlineAsm(0,
                                                    "memprof: code for " + Target.str() +
                                                        " is not instrumented; only " +
                                                        x86::TargetName + " is",
                                                    DS_Warning));
    return false;
  }

  static FunctionAnalysisManager &functionAnalyses(Module &M, ModuleAnalysisManager &Analyses) {
    return Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  }

  static std::vector<Function *> candidates(Module &M) {
    std::vector<Function *> Found;
    for (Function &F : M)
      if (!F.isDeclarationForLinker() && !F.hasFnAttribute(DoneAttribute) &&
          !F.hasFnAttribute(Attribute::Naked) && !F.isPresplitCoroutine())
        Found.push_back(&F);
    return Found;
  }

  void instrument(Module &M, ModuleAnalysisManager &ModuleAnalyses, bool AsWritten) {
    std::vector<Function *> Functions = candidates(M);
    if (Functions.empty() && LeftOut.empty() && (HasTables || M.empty()))
      return;
    FunctionAnalysisManager &Analyses = functionAnalyses(M, ModuleAnalyses);
    StringTable Strings;
    for (const auto &Outlined : OutlinedNames)
      Strings.nameSymbol(Outlined.getKey(), Outlined.getValue());
    std::vector<Plan> Plans;
    Plans.reserve(Functions.size());
    FactSources Sources = {Analyses, Written.Keys, Written.Headings, {}};
    for (Function *F : Functions) {
      exposeIndirectAllocators(*F);
      separateReturns(*F);
      Analyses.invalidate(*F, PreservedAnalyses::none());
    }
    // Before the survey, whose preheaders would change how the back end allocates registers.
    CodeMeasurer Measurer(M, Functions, OptLevel);
    if (!AsWritten)
      Measurer.splitShortCircuits();
    for (Function *F : Functions) {
      Analyses.invalidate(*F, PreservedAnalyses::none());
      Plan &P = Plans.emplace_back(*F, Strings);
      SourceLoops Loops(Written);
      survey(
          P,
          [&](const llvm::Loop &L) {
            return AsWritten ? LoopIdentity{MPROF_NONE, L.getStartLoc()} : Loops.identify(L);
          },
          Analyses);
      findHints(P);
      nameData(P, Data, Analyses);
      if (AsWritten)
        describeWrittenLoops(P, Mentioned.lookup(F), Sources);
      else
        describeOptimisedLoops(P, Loops, Sources);
      Modelled.describe(P, Analyses);
    }
    MeasuredCode Code = Measurer.divide(Plans, wantsSourceView());

    mprof_module Description = describe(M, Plans, Strings);
    Description.flags |= Code.IsExact ? 0 : MPROF_MODULE_ESTIMATED_CODE;
    Description.code_size = Code.Size;
    StringRef Shortcuts = environment("MEMPROF_SHORTCUTS");
    Constant *Link = requireLink(M);
    ModuleTables Tables(M);
    for (Plan &P : Plans) {
      rewrite(P, Tables.addFunction(P), Link, Shortcuts != "0", Analyses);
      P.F.addFnAttr(DoneAttribute);
    }
    Tables.finish(Description, Strings);
    HasTables = true;
    LeftOut.clear();
  }

  mprof_module describe(Module &M, ArrayRef<Plan> Plans, StringTable &Strings) {
    SetVector<mprof_string> Defined, Inlined;
    for (const Plan &P : Plans) {
      Defined.insert(P.Places[0].function);
      for (const mprof_place &Place : P.Places)
        if (Place.inlined_at != MPROF_NONE)
          Inlined.insert(Place.function);
    }
    for (StringRef Symbol : StaticFunctions.keys())
      if (!M.getFunction(Symbol))
        Inlined.insert(Strings.addSymbol(Symbol));
    StaticFunctions.clear();
    auto List = [&](ArrayRef<mprof_string> Names) {
      std::string Lines;
      for (mprof_string Name : Names)
        Lines.append(Strings.bytes().data() + Name).push_back('\n');
      return Strings.add(Lines);
    };
    std::vector<mprof_string> Excluded;
    for (StringRef Name : LeftOut.keys())
      Excluded.push_back(Strings.add(Name));

    mprof_module Description = {};
    Description.flags = (wantsSourceView() ? MPROF_MODULE_SOURCE_VIEW : 0) |
                        (M.debug_compile_units().empty() ? MPROF_MODULE_NO_DEBUG_INFO : 0) |
                        (M.getModuleFlag("EnableSplitLTOUnit") ? MPROF_MODULE_BEFORE_LTO : 0);
    Description.source = Strings.add(M.getSourceFileName());
    Description.defined = List(Defined.getArrayRef());
    Description.inlined = List(Inlined.getArrayRef());
    Description.globals = Strings.add(listGlobals(M));
    Description.left_out = List(Excluded);
    return Description;
  }

  unsigned OptLevel;
  bool Checked = false, Accepted = false, HasTables = false;
  WrittenCode Written;
  Nests Modelled;
  DenseMap<const Function *, Mentions> Mentioned; // in the source view
  WrittenData Data;
  StringMap<std::string> OutlinedNames;
  StringSet<> LeftOut;
  StringSet<> StaticFunctions; // these may be inlined away and leave no trace
};

class StepPass : public PassInfoMixin<StepPass> {
public:
  using Step = void (Instrumenter::*)(Module &, ModuleAnalysisManager &);
  StepPass(std::shared_ptr<Instrumenter> State, Step Taken)
      : State(std::move(State)), Taken(Taken) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    (*State.*Taken)(M, Analyses);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

private:
  std::shared_ptr<Instrumenter> State;
  Step Taken;
};

struct NoteNests : PassInfoMixin<NoteNests> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) const {
    State->noteNests(F, Analyses);
    return PreservedAnalyses::all();
  }
  std::shared_ptr<Instrumenter> State;
};

void joinPipeline(PassBuilder &Builder) {
  x86::registerAssemblyParser();
  // A pipeline for LTO may have only the later of the two points.
  auto Shared = std::make_shared<std::shared_ptr<Instrumenter>>();
  auto StateFor = [Shared](OptimizationLevel Level) {
    return *Shared ? *Shared : *Shared = std::make_shared<Instrumenter>(Level.getSpeedupLevel());
  };
  Builder.registerPipelineStartEPCallback(
      [StateFor](ModulePassManager &Passes, OptimizationLevel Level) {
        std::shared_ptr<Instrumenter> State = StateFor(Level);
        Passes.addPass(StepPass(State, &Instrumenter::begin));
        if (State->wantsSourceView()) {
          Passes.addPass(AlwaysInlinerPass());
          Passes.addPass(StepPass(State, &Instrumenter::instrumentSource));
        }
      });
  Builder.registerVectorizerStartEPCallback(
      [StateFor](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (LLVM_VERSION_MAJOR == 14 && !StateFor(Level)->wantsSourceView())
          Passes.addPass(NoteAccessLines());
        Passes.addPass(NoteNests{{}, StateFor(Level)});
      });
  Builder.registerOptimizerLastEPCallback(
      [StateFor](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        Passes.addPass(StepPass(StateFor(Level), &Instrumenter::end));
      });
}

} // namespace
} // namespace mprof

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info = {};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "mprof";
  Info.PluginVersion = MEMPROF_VERSION;
  Info.RegisterPassBuilderCallbacks = mprof::joinPipeline;
  return Info;
}
