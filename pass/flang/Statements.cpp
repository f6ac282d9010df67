#include "pass/flang/Statements.h"

#include "pass/support/Compat.h"
#include "pass/support/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mprof::flang {
namespace {

constexpr StringLiteral Sentinel = "!$omp";
constexpr size_t ContinuationColumn = 6, LastFixedColumn = 72;

bool isFixedForm(StringRef Path) {
  constexpr StringLiteral Extensions[] = {".f", ".for", ".ftn", ".f77", ".fpp"};
  return is_contained(Extensions, sys::path::extension(Path).lower());
}

// The line of free form that stands for one of fixed form. A continuation begins with `&`.
std::string asFreeForm(StringRef Line) {
  if (Line.find_first_of("c*!") == 0)
    return "!" + Line.drop_front().str();
  StringRef Margin = Line.take_front(ContinuationColumn);
  if (Margin.size() == ContinuationColumn && Margin.drop_back().trim(' ').empty() &&
      !isSpace(Margin.back()) && Margin.back() != '0')
    return "&" + Line.slice(ContinuationColumn, LastFixedColumn).str();
  return Line.str();
}

std::string withoutComment(StringRef Line) {
  Line = Line.trim();
  return (hasPrefix(Line, Sentinel) ? Line : Line.split('!').first.rtrim()).str();
}

// What the last group of a pattern matches; empty if the pattern does not.
std::string capture(const Regex &Pattern, StringRef Text) {
  SmallVector<StringRef> Groups;
  return Pattern.match(Text, &Groups) ? Groups.back().str() : "";
}

// A `do` may have a label and a name before it, and the label of its end after it.
Regex doStatement(StringRef Rest) {
  return Regex(("^[0-9 \t]*([a-z0-9_]+[ \t]*:[ \t]*)?do[0-9, \t]*" + Rest).str());
}

} // namespace

ArrayRef<std::string> Statements::linesOf(const DIFile *File) {
  auto [Entry, IsNew] = Files.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  std::string Path = pathOf(File);
  if (!sys::fs::is_regular_file(Path))
    return {};
  if (auto Text = MemoryBuffer::getFile(Path))
    for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
      Line.consume_front("\xEF\xBB\xBF"); // a byte order mark
      Entry->second.push_back(
          withoutComment(isFixedForm(Path) ? asFreeForm(Line.lower()) : Line.lower()));
    }
  return Entry->second;
}

StringRef Statements::line(const DIFile *File, unsigned Number) {
  ArrayRef<std::string> Lines = linesOf(File);
  return Number - 1 < Lines.size() ? StringRef(Lines[Number - 1]) : "";
}

std::string Statements::programName(const DISubprogram &Main) {
  static const Regex Program("^program[ \t]*([a-z0-9_$]+)");
  return capture(Program, line(Main.getFile(), Main.getLine()));
}

std::string Statements::counterAt(const DIFile *File, unsigned Line) {
  static const Regex Counted = doStatement("([a-z][a-z0-9_$]*)[ \t]*=.*,");
  std::string Text;
  for (unsigned Last = endOfStatement(File, Line); Line <= Last; ++Line)
    Text += line(File, Line).trim('&');
  return capture(Counted, Text);
}

bool Statements::isPure(const DISubprogram &Procedure) {
  const DIFile *File = Procedure.getFile();
  unsigned First = Procedure.getLine(), Last = endOfStatement(File, First);
  return mentions(File, First, Last, "pure") ||
         (mentions(File, First, Last, "elemental") && !mentions(File, First, Last, "impure"));
}

bool Statements::isConcurrent(const DIFile *File, unsigned Line) {
  static const Regex Concurrent = doStatement("concurrent[ \t]*[(&]");
  return Concurrent.match(line(File, Line));
}

bool Statements::followsDirective(const DIFile *File, unsigned Line) {
  static const Regex ForLoop("^!\\$omp[a-z \t]*(do|simd|loop|distribute|unroll|tile)([^a-z_]|$)");
  static const Regex End("^!\\$omp[ \t]*end");
  while (--Line && (line(File, Line).empty() || hasPrefix(line(File, Line), Sentinel)))
    if (End.match(line(File, Line)) || ForLoop.match(line(File, Line)))
      return !End.match(line(File, Line));
  return false;
}

unsigned Statements::statementFrom(const DIFile *File, unsigned Line) {
  while (hasPrefix(line(File, Line), Sentinel) ||
         (line(File, Line).empty() && Line < linesOf(File).size()))
    ++Line;
  return Line;
}

unsigned Statements::sharedLoopAt(const DIFile *File, unsigned Line) {
  Line = statementFrom(File, Line);
  while (Line && (counterAt(File, Line).empty() || !followsDirective(File, Line)))
    --Line;
  return Line;
}

unsigned Statements::atomicFrom(const DIFile *File, unsigned Line) {
  static const Regex Atomic("^!\\$omp[ \t]*atomic");
  for (; Line <= linesOf(File).size(); ++Line)
    if (Atomic.match(line(File, Line)))
      return statementFrom(File, Line);
  return 0;
}

unsigned Statements::endOfStatement(const DIFile *File, unsigned Line) {
  for (unsigned Next = Line + 1; Next <= linesOf(File).size(); ++Next) {
    if (line(File, Next).empty())
      continue;
    if (line(File, Line).take_back() != "&" && !hasPrefix(line(File, Next), "&"))
      break;
    Line = Next;
  }
  return Line;
}

bool Statements::mentions(const DIFile *File, unsigned First, unsigned Last, StringRef Name) {
  auto IsInWord = [](char C) { return isAlnum(C) || C == '_' || C == '$'; };
  for (; First <= Last; ++First)
    for (StringRef Rest = line(File, First); !(Rest = Rest.drop_until(IsInWord)).empty();
         Rest = Rest.drop_while(IsInWord))
      if (Rest.take_while(IsInWord) == Name)
        return true;
  return false;
}

} // namespace mprof::flang
