#include "app/source/parser/translation_unit.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/TypoCorrection.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <clang/AST/DeclGroup.h>
#include <algorithm>
#include <array>

namespace gridscope::parser {
namespace {

class PreprocessorWatch final : public clang::PPCallbacks {
 public:
  explicit PreprocessorWatch(TranslationUnit& unit) : unit_(unit) {}

  bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*definition*/) override {
    if (unit_.is_in_source(name.getLocation())) unit_.macros.emplace(name.getIdentifierInfo()->getName());
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation last_directive) override {
    if (unit_.is_in_source(range.getBegin()))
      unit_.skipped.push_back(unit_.expansion_of({range.getBegin(), last_directive}));
  }

 private:
  TranslationUnit& unit_;
};

/// NVRTC is the judge of errors. Clang's matter only where they hide text from the tokens.
class CommentWatch final : public clang::DiagnosticConsumer {
 public:
  explicit CommentWatch(TranslationUnit& unit) : unit_(unit) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level /*level*/, const clang::Diagnostic& diagnostic) override {
    if (diagnostic.getID() != clang::diag::err_unterminated_block_comment) return;
    const Offset begin = diagnostic.getSourceManager().getFileOffset(diagnostic.getLocation());
    unit_.tokens.push_back({{begin, static_cast<Offset>(unit_.text.size())}, unclosed_comment});
  }

 private:
  TranslationUnit& unit_;
};

/// Clang slows down with each broken declaration of one name. Returning false stops it, and the rest stays unparsed.
class JunkWatch final : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    constexpr std::ptrdiff_t most_invalid = 1000;
    return (invalid_ += std::ranges::count_if(group, &clang::Decl::isInvalidDecl)) < most_invalid;
  }

 private:
  std::ptrdiff_t invalid_ = 0;
};

/// Clang drops a whole expression for one name that it does not know, such as a constant from a header. This class
/// declares such a name as an invalid variable, and Clang then keeps the expression around it.
class UnknownNames final : public clang::ExternalSemaSource {
 public:
  explicit UnknownNames(clang::ASTContext& ast) : ast_(ast) {}

  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo& name, int /*lookup*/, clang::Scope* scope,
                                    clang::CXXScopeSpec* /*qualifier*/, clang::CorrectionCandidateCallback& filter,
                                    clang::DeclContext* member_of, bool /*entering*/,
                                    const clang::ObjCObjectPointerType* /*object*/) override {
    const clang::IdentifierInfo* identifier = name.getName().getAsIdentifierInfo();
    if (identifier == nullptr || scope == nullptr || scope->getFnParent() == nullptr || member_of != nullptr) return {};
    // Ahead of these tokens the name is a type or a namespace, from which Clang recovers by itself.
    const std::optional<clang::Token> next =
        clang::Lexer::findNextToken(name.getLoc(), ast_.getSourceManager(), ast_.getLangOpts());
    if (next && next->isOneOf(clang::tok::raw_identifier, clang::tok::coloncolon)) return {};
    auto* variable = clang::VarDecl::Create(ast_, ast_.getTranslationUnitDecl(), name.getLoc(), name.getLoc(),
                                            identifier, ast_.IntTy, nullptr, clang::SC_Extern);
    variable->setInvalidDecl();
    const clang::TypoCorrection correction(variable);
    return filter.ValidateCandidate(correction) ? correction : clang::TypoCorrection();
  }

 private:
  clang::ASTContext& ast_;
};

class ParseAction final : public clang::ASTFrontendAction {
 public:
  ParseAction(TranslationUnit& unit, const std::string& prelude, const std::function<void(const TranslationUnit&)>& use)
      : unit_(unit), prelude_(prelude), use_(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    unit_.ast = &compiler.getASTContext();
    compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<UnknownNames>(*unit_.ast));
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines(preprocessor.getPredefines() + prelude_);
    preprocessor.addPPCallbacks(std::make_unique<PreprocessorWatch>(unit_));
    preprocessor.setTokenWatcher([this](const clang::Token& token) { note(token); });
    return std::make_unique<JunkWatch>();
  }

  void ExecuteAction() override {
    clang::ASTFrontendAction::ExecuteAction();
    // The parser may have given up early, as it does on brackets that are nested too deeply.
    for (clang::Token token; !at_end_;) getCompilerInstance().getPreprocessor().Lex(token);
    use_(unit_);
  }

 private:
  void note(const clang::Token& token) {
    at_end_ = at_end_ || token.is(clang::tok::eof);
    if (at_end_ || token.isAnnotation() || !unit_.is_in_source(token.getLocation())) return;
    const clang::IdentifierInfo* identifier = token.getIdentifierInfo();
    const char* punctuator = clang::tok::getPunctuatorSpelling(token.getKind());
    unit_.tokens.push_back({unit_.expansion_of(token.getLocation()),
                            identifier != nullptr   ? std::string_view(identifier->getName())
                            : punctuator != nullptr ? punctuator
                                                    : "",
                            token.is(clang::tok::identifier)});
  }

  TranslationUnit& unit_;
  const std::string& prelude_;
  const std::function<void(const TranslationUnit&)>& use_;
  bool at_end_ = false;
};

}  // namespace

bool has_word(ExpandedTokens tokens, std::string_view word) {
  return std::ranges::find(tokens, word, &ExpandedToken::word) != tokens.end();
}

bool TranslationUnit::is_in_source(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast->getSourceManager();
  return location.isValid() && sources.isWrittenInMainFile(sources.getExpansionLoc(location));
}

TextRange TranslationUnit::expansion_of(clang::SourceRange range) const {
  const clang::SourceManager& sources = ast->getSourceManager();
  if (!is_in_source(range.getBegin())) range.setBegin(range.getEnd());
  if (!is_in_source(range.getEnd())) range.setEnd(range.getBegin());
  if (!is_in_source(range.getBegin())) return {};
  const clang::SourceLocation last = sources.getExpansionRange(range.getEnd()).getEnd();
  const Offset begin = sources.getFileOffset(sources.getExpansionLoc(range.getBegin()));
  const Offset end = sources.getFileOffset(last) + clang::Lexer::MeasureTokenLength(last, sources, ast->getLangOpts());
  return {begin, std::max(begin, end)};
}

std::optional<TextRange> TranslationUnit::as_written(clang::SourceRange range) const {
  const clang::SourceManager& sources = ast->getSourceManager();
  const clang::CharSourceRange written =
      clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources, ast->getLangOpts());
  if (written.isInvalid() || !is_in_source(written.getBegin())) return std::nullopt;
  return TextRange{sources.getFileOffset(written.getBegin()), sources.getFileOffset(written.getEnd())};
}

ExpandedTokens TranslationUnit::tokens_in(TextRange range) const {
  const auto begin_of = [](const ExpandedToken& token) { return token.range.begin; };
  const auto first = std::ranges::lower_bound(tokens, range.begin, {}, begin_of);
  return {first, std::ranges::lower_bound(first, tokens.end(), range.end, {}, begin_of)};
}

void parse(const std::string& text, const std::string& prelude,
           const std::function<void(const TranslationUnit&)>& use) {
  constexpr std::array arguments = {"-triple=x86_64-unknown-linux-gnu",
                                    "-xcuda",
                                    "-std=c++20",
                                    "-nostdsysteminc",
                                    "-nobuiltininc",
                                    "-fno-builtin",
                                    "-fcxx-exceptions",
                                    "-fexceptions",
                                    "-fno-spell-checking",
                                    "-w"};
  TranslationUnit unit{.text = text};
  CommentWatch watch(unit);
  clang::CompilerInstance compiler;
  compiler.createVirtualFileSystem(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>());
  compiler.createDiagnostics(&watch, /*ShouldOwnClient=*/false);
  clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
  compiler.getDiagnostics().setIgnoreAllWarnings(true);
  compiler.getDiagnostics().setFatalsAsError(true);
  compiler.getDiagnosticOpts().ShowCarets = false;
  compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  compiler.getFrontendOpts().Inputs = {{llvm::MemoryBufferRef(text, "source"), clang::Language::CUDA}};
  ParseAction action(unit, prelude, use);
  compiler.ExecuteAction(action);
}

}  // namespace gridscope::parser
