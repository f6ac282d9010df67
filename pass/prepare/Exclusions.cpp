#include "pass/prepare/Exclusions.h"

#include "pass/flang/Symbols.h"
#include "pass/support/RustSymbols.h"
#include "pass/support/SourceNames.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;

namespace mprof {
namespace {

using Patterns = std::vector<GlobPattern>;

class IgnoreList {
public:
  Error read(StringRef Path);
  bool covers(const Function &F) const;

private:
  Error parse(StringRef Line, bool &InOurSection);

  Patterns Procedures; // the functions again, in lower case
  Patterns Functions, Sources, MainFiles;
  std::vector<std::unique_ptr<MemoryBuffer>> Files; // the patterns point into these
};

Error failure(const Twine &Message) {
  return make_error<StringError>(Message, inconvertibleErrorCode());
}

bool matches(const Patterns &List, StringRef Text) {
  return any_of(List, [&](const GlobPattern &Pattern) { return Pattern.match(Text); });
}

// A pattern may give the whole path, or only its last components.
bool matchesPath(const Patterns &List, StringRef Path) {
  SmallString<256> Absolute(Path);
  if (sys::fs::make_absolute(Absolute))
    Absolute = Path;
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  for (StringRef Tail = Absolute; !Tail.empty(); Tail = Tail.split('/').second)
    if (matches(List, Tail))
      return true;
  return matches(List, Path);
}

// `ns::f` for `int ns::f<int>(long)`.
std::string qualifiedName(const std::string &Symbol) {
  if (std::string Path = rustPath(Symbol); Path != Symbol)
    return Path;
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return Symbol;
  auto Take = [](char *Text) {
    std::string Copy = Text ? Text : "";
    std::free(Text);
    return Copy;
  };
  std::string Scope = Take(Demangler.getFunctionDeclContextName(nullptr, nullptr));
  std::string Name = Take(Demangler.getFunctionBaseName(nullptr, nullptr));
  return Scope.empty() ? Name : Scope + "::" + Name;
}

Error IgnoreList::parse(StringRef Line, bool &InOurSection) {
  if (Line.empty() || Line.front() == '#')
    return Error::success();
  if (Line.front() == '[' && Line.back() == ']') {
    std::string Section = Line.drop_front().drop_back().trim().lower();
    InOurSection = Section == "*" || Section == "memprof";
    return Error::success();
  }

  std::string Kind = Line.split(':').first.trim().lower();
  StringRef Text = Line.split(':').second.trim();
  if (!InOurSection || Kind == "global" || Kind == "type") // these are for the sanitizers
    return Error::success();
  Patterns *List = StringSwitch<Patterns *>(Kind)
                       .Case("fun", &Functions)
                       .Case("src", &Sources)
                       .Case("mainfile", &MainFiles)
                       .Default(nullptr);
  if (!List || Text.empty())
    return failure("expected fun:PATTERN, src:PATTERN or mainfile:PATTERN");
  if (List != &Functions)
    Text.consume_front("./");
  Expected<GlobPattern> Pattern = GlobPattern::create(Text);
  if (!Pattern)
    return Pattern.takeError();
  List->push_back(std::move(*Pattern));
  if (List != &Functions)
    return Error::success();
  Files.push_back(MemoryBuffer::getMemBufferCopy(Text.lower()));
  if (auto Lower = expectedToOptional(GlobPattern::create(Files.back()->getBuffer())))
    Procedures.push_back(std::move(*Lower));
  return Error::success();
}

Error IgnoreList::read(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return failure("cannot read the ignore list " + Path + ": " + File.getError().message());
  Files.push_back(std::move(*File));
  if (Files.back()->getBuffer().contains('\0'))
    return failure("the ignore list " + Path + " is not UTF-8 text");

  bool InOurSection = true;
  for (line_iterator Next(*Files.back()); !Next.is_at_end(); ++Next) {
    StringRef Line = *Next;
    Line.consume_front("\xEF\xBB\xBF"); // a byte order mark
    if (Line.rtrim().contains('\r'))
      return failure("the ignore list " + Path + " ends its lines with CR; use LF or CRLF");
    Line = Line.split(" #").first.trim();
    if (Error Problem = parse(Line, InOurSection))
      return failure(Path + ":" + Twine(Next.line_number()) + ": '" + Line +
                     "': " + toString(std::move(Problem)));
  }
  return Error::success();
}

bool IgnoreList::covers(const Function &F) const {
  if (Files.empty())
    return false;
  std::string Symbol = GlobalValue::dropLLVMManglingEscape(F.getName()).str();
  const std::string &MainFile = F.getParent()->getSourceFileName();
  const DISubprogram *Source = F.getSubprogram();
  // Fortran's names are the same in either case, and mostly go without their module.
  for (StringRef Name = flang::nameOf(F); !Name.empty(); Name = Name.split("::").second)
    if (matches(Procedures, Name))
      return true;
  return matches(Functions, Symbol) || matches(Functions, readableName(Symbol)) ||
         matches(Functions, qualifiedName(Symbol)) || matchesPath(MainFiles, MainFile) ||
         matchesPath(Sources, Source ? pathOf(Source->getFile()) : MainFile);
}

// clang lists each annotate attribute in one global, as {what, text, file, line, arguments}.
SmallPtrSet<const Value *, 8> findAnnotated(const Module &M) {
  SmallPtrSet<const Value *, 8> Annotated;
  const GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations");
  if (!Annotations || !Annotations->hasInitializer())
    return Annotated;
  for (const Value *Operand : Annotations->getInitializer()->operands()) {
    const auto *Entry = dyn_cast<ConstantStruct>(Operand);
    StringRef Text;
    if (Entry && getConstantStringInfo(Entry->getOperand(1), Text) && Text == "no_memprof")
      Annotated.insert(Entry->getOperand(0)->stripPointerCasts());
  }
  return Annotated;
}

} // namespace

std::vector<Function *> findExcluded(Module &M) {
  IgnoreList Ignored;
  SmallVector<StringRef> Paths;
  if (const char *Setting = std::getenv("MEMPROF_IGNORE"))
    StringRef(Setting).split(Paths, ':', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Path : Paths)
    if (Error Problem = Ignored.read(Path))
      M.getContext().emitError("memprof: " + toString(std::move(Problem)));

  auto Annotated = findAnnotated(M);
  std::vector<Function *> Excluded;
  for (Function &F : M)
    if (!F.isDeclaration() && (F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
                               Annotated.count(&F) || Ignored.covers(F)))
      Excluded.push_back(&F);
  return Excluded;
}

} // namespace mprof
