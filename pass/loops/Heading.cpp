#include "pass/loops/Heading.h"

#include "pass/support/Compat.h"
#include "pass/support/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mprof {
namespace {

using TokenList = ArrayRef<StringRef>;

bool isWordCharacter(char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); }

bool isOneOf(StringRef Token, StringRef Choices) {
  return is_contained(split(Choices, ' '), Token);
}

size_t tokenLength(StringRef Text) {
  if (isWordCharacter(Text.front()))
    return Text.take_while(isWordCharacter).size();
  if (Text.front() == '"' || Text.front() == '\'') {
    size_t End = 1;
    while (End < Text.size() && Text[End] != Text.front())
      End += Text[End] == '\\' ? 2 : 1;
    return End + 1;
  }
  return isOneOf(Text.take_front(2), ":: -> ++ -- += -= <= >= == != && || << >>") ? 2 : 1;
}

// Removes the first token from a text and returns it; empty at the end.
StringRef takeToken(StringRef &Text) {
  for (Text = Text.ltrim(); hasPrefix(Text, "//") || hasPrefix(Text, "/*"); Text = Text.ltrim())
    Text = Text.drop_front(2).split(Text[1] == '/' ? "\n" : "*/").second;
  StringRef Token = Text.empty() ? Text : Text.take_front(tokenLength(Text));
  Text = Text.drop_front(Token.size());
  return Token;
}

int nestingChange(StringRef Token) { return isOneOf(Token, "( [ {") - isOneOf(Token, ") ] }"); }

// The index of the first of some operators outside all brackets, or the number of tokens.
size_t findOutermost(TokenList Tokens, StringRef Operators) {
  int Depth = 0;
  for (size_t Index = 0; Index < Tokens.size(); ++Index) {
    if (Depth == 0 && isOneOf(Tokens[Index], Operators))
      return Index;
    Depth += nestingChange(Tokens[Index]);
    if (isOneOf(Tokens[Index], "static_cast reinterpret_cast const_cast"))
      while (Index + 1 < Tokens.size() && Tokens[Index + 1] != "(")
        ++Index;
  }
  return Tokens.size();
}

bool hasOutermost(TokenList Tokens, StringRef Operators) {
  return findOutermost(Tokens, Operators) < Tokens.size();
}

// The three clauses of a `for`, as OpenMP's canonical form allows them.
class CanonicalForm {
public:
  CanonicalForm(StringRef Counter, std::optional<int64_t> Step) : Counter(Counter), Step(Step) {}

  bool allows(TokenList Tokens) const {
    size_t First = findOutermost(Tokens, ";");
    if (First == Tokens.size())
      return allowsRange(Tokens);
    TokenList Rest = Tokens.drop_front(First + 1);
    size_t Second = findOutermost(Rest, ";");
    return Second < Rest.size() && allowsStart(Tokens.take_front(First)) &&
           allowsTest(Rest.take_front(Second), Rest.drop_front(Second + 1)) &&
           allowsStep(Rest.drop_front(Second + 1));
  }

private:
  // Neither a structured binding nor a braced list can be shared out.
  static bool allowsRange(TokenList Tokens) {
    size_t Colon = findOutermost(Tokens, ":");
    return Colon < Tokens.size() && !is_contained(Tokens.take_front(Colon), "[") &&
           !is_contained(Tokens, "{");
  }

  // Whether an expression changes nothing, leaves the counter alone, and has none of the `Looser`
  // operators, which would take it apart.
  bool isOperand(TokenList Tokens, StringRef Looser) const {
    return !Tokens.empty() && !hasOutermost(Tokens, Looser) &&
           none_of(Tokens, [](StringRef Token) { return isOneOf(Token, "++ -- = += -= #"); }) &&
           none_of(seq<size_t>(0, Tokens.size()), [&](size_t Index) {
             return Tokens[Index] == Counter && !(Index && isOneOf(Tokens[Index - 1], ". -> ::"));
           });
  }

  bool allowsStart(TokenList Tokens) const {
    size_t Equals = findOutermost(Tokens, "= ,");
    return Equals && Equals < Tokens.size() && Tokens[Equals] == "=" &&
           Tokens[Equals - 1] == Counter && isOperand(Tokens.drop_front(Equals + 1), ", {");
  }

  bool allowsTest(TokenList Tokens, TokenList Stepping) const {
    constexpr StringLiteral Looser = "< <= > >= == != & ^ | && || ? ,";
    if (Tokens.size() < 3)
      return false;
    bool IsLeft = Tokens.front() == Counter;
    StringRef Relation = Tokens[IsLeft ? 1 : Tokens.size() - 2];
    if (!(IsLeft || Tokens.back() == Counter) ||
        !isOperand(IsLeft ? Tokens.drop_front(2) : Tokens.drop_back(2), Looser))
      return false;
    if (Relation == "!=")
      return Stepping.size() == 2 || (Stepping.size() == 3 && Stepping.back() == "1");
    return isOneOf(Relation, "< <= > >=") &&
           (!Step || (*Step > 0) == ((Relation.front() == '<') == IsLeft));
  }

  bool allowsStep(TokenList Tokens) const {
    constexpr StringLiteral Looser = "+ - << >> < <= > >= == != & ^ | && || ? ,";
    if (Tokens.size() == 2)
      return is_contained(Tokens, Counter) && hasOutermost(Tokens, "++ --");
    if (Tokens.size() < 3 || Tokens[0] != Counter)
      return false;
    TokenList Value = Tokens.drop_front(2);
    if (Tokens[1] != "=")
      return isOneOf(Tokens[1], "+= -=") && isOperand(Value, ",");
    if (Value.size() < 3)
      return false;
    if (Value.front() == Counter)
      return isOneOf(Value[1], "+ -") && isOperand(Value.drop_front(2), Looser);
    return Value.back() == Counter && Value[Value.size() - 2] == "+" &&
           isOperand(Value.drop_back(2), Looser);
  }

  StringRef Counter;
  std::optional<int64_t> Step;
};

// The first word of the pragma that ends these lines, such as "omp"; empty if they end otherwise.
StringRef finalPragma(ArrayRef<StringRef> Lines) {
  auto SaysNothing = [](StringRef Line) {
    StringRef First = takeToken(Line);
    return First.empty() || (First == "#" && takeToken(Line) != "pragma");
  };
  while (!Lines.empty() && SaysNothing(Lines.back()))
    Lines = Lines.drop_back();
  while (Lines.size() > 1 && Lines[Lines.size() - 2].rtrim().take_back() == "\\")
    Lines = Lines.drop_back();
  StringRef Line = Lines.empty() ? "" : Lines.back(), First = takeToken(Line);
  if (First == "_Pragma")
    return First;
  return First == "#" && takeToken(Line) == "pragma" ? takeToken(Line) : "";
}

// The C++ library's headers have no extension, and lie wherever the compiler keeps them.
bool includesOwnHeader(StringRef Line) {
  if (!Line.contains('#') || takeToken(Line) != "#" || takeToken(Line) != "include")
    return false;
  bool IsAngled = takeToken(Line) == "<";
  StringRef Header = Line.split('>').first;
  return !IsAngled || (Header.contains('.') && !sys::fs::exists("/usr/include/" + Header));
}

// Adds the names that a line declares as in `auto &[first, second]`.
void addBoundNames(StringRef Line, SmallVectorImpl<StringRef> &Names) {
  for (StringRef Token; Line.contains('[') && !(Token = takeToken(Line)).empty();) {
    if (Token != "auto")
      continue;
    while (isOneOf(Token = takeToken(Line), "const & &&"))
      ;
    for (; Token == "[" || Token == ","; Token = takeToken(Line))
      Names.push_back(takeToken(Line));
  }
}

// Debug information does not say which variables are such. `Lines` end with the loop.
bool usesStructuredBinding(ArrayRef<StringRef> Lines, const DILocation &Keyword) {
  SmallVector<StringRef> Names;
  for (size_t Index = Keyword.getScope()->getSubprogram()->getLine();
       Index && Index <= Lines.size(); ++Index) {
    StringRef Line = Lines[Index - 1];
    if (Index < Keyword.getLine() && Line.contains("auto"))
      addBoundNames(Line, Names);
    for (StringRef Token;
         Index >= Keyword.getLine() && !Names.empty() && !(Token = takeToken(Line)).empty();)
      if (is_contained(Names, Token))
        return true;
  }
  return false;
}

} // namespace

// A prefix map may have changed the path in the debug information, but not that of the main file.
const HeadingReader::SourceFile &HeadingReader::open(const DIFile &File, StringRef MainFile) {
  std::string Path = pathOf(&File);
  auto [Entry, IsNew] = Files.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  if (!sys::fs::exists(Path) && sys::path::filename(Path) == sys::path::filename(MainFile))
    Path = MainFile.str();
  if (sys::fs::is_regular_file(Path))
    if (auto Text = MemoryBuffer::getFile(Path)) {
      Entry->second.Text = std::move(*Text);
      Entry->second.Text->getBuffer().split(Entry->second.Lines, '\n');
    }
  return Entry->second;
}

bool HeadingReader::mayBeRedeclared(const DIGlobalVariable &Variable, StringRef MainFile) {
  if (Variable.isLocalToUnit())
    return false;
  auto [Entry, IsNew] = Redeclared.try_emplace(&Variable);
  if (!IsNew)
    return Entry->second;
  ArrayRef<StringRef> Lines = open(*Variable.getFile(), MainFile).Lines;
  return Entry->second =
             Lines.empty() ||
             sys::path::filename(Variable.getFilename()) != sys::path::filename(MainFile) ||
             any_of(Lines, [&](StringRef Line) {
               return includesOwnHeader(Line) ||
                      (Line.contains("extern") && Line.contains(Variable.getName()));
             });
}

Heading HeadingReader::read(const DILocation &Keyword, unsigned LastLine, StringRef MainFile,
                            StringRef Counter, std::optional<int64_t> Step) {
  const SourceFile &File = open(*Keyword.getFile(), MainFile);
  ArrayRef<StringRef> Lines = File.Lines;
  if (Keyword.getLine() - 1 >= Lines.size())
    return {"its source could not be read when compiling, to see whether OpenMP takes it", {}};
  StringRef Pragma = finalPragma(Lines.take_front(Keyword.getLine() - 1));
  if (Pragma == "omp")
    return {"it already has an OpenMP directive", {}};
  if (isOneOf(Pragma, "_Pragma clang GCC unroll nounroll unroll_and_jam nounroll_and_jam"))
    return {"an OpenMP directive would have to replace the pragma above it", {}};

  StringRef Line = Lines[Keyword.getLine() - 1];
  StringRef Text(Line.begin(), File.Text->getBufferEnd() - Line.begin());
  StringRef First = takeToken(Text);
  if (Keyword.getColumn() && First.begin() != Line.begin() + Keyword.getColumn() - 1)
    return {"a directive needs the loop to begin a line of its own", {}};
  if (First != "for" || takeToken(Text) != "(")
    return {NeedsCanonicalForm, {}};

  Heading Found;
  StringRef Token;
  for (int Depth = 1; !(Token = takeToken(Text)).empty() && (Depth += nestingChange(Token));)
    Found.Tokens.push_back(Token);
  if (!CanonicalForm(Counter, Step).allows(Found.Tokens))
    Found.Obstacle = NeedsCanonicalForm;
  else if (usesStructuredBinding(Lines.take_front(LastLine), Keyword))
    Found.Obstacle = "it uses a structured binding, which clang's OpenMP cannot share";
  return Found;
}

} // namespace mprof
