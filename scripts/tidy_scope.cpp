// A clang-tidy plugin, which scripts/lint builds. clang-tidy 19 spends most of its time running every check
// over the system headers, only to discard what it finds there. This steers the checks past them.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <vector>

namespace {

using namespace clang;

/// bugprone-forward-declaration-namespace holds our declarations against the plain classes of every
/// namespace.
void keep_classes(Decl* declaration, std::vector<Decl*>& kept) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl* member : cast<DeclContext>(declaration)->decls()) keep_classes(member, kept);
  } else if (declaration->getKind() == Decl::CXXRecord) {
    kept.push_back(declaration);
  }
}

/// What a check may look into: the declarations that are walked, and the functions made from templates.
std::vector<Decl*> reachable;

/// Runs before the checks, and chooses the declarations that they will walk.
class NarrowScope : public ASTConsumer {
 public:
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) {
      const auto* const function = dyn_cast<FunctionDecl>(declaration);
      if (function != nullptr && function->isTemplateInstantiation()) instantiated_.push_back(declaration);
    }
    return true;
  }

  /// A precompiled header holds only system headers, so its declarations stay unread.
  void HandleTranslationUnit(ASTContext& context) override {
    std::vector<Decl*> kept;
    for (Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
      if (context.getSourceManager().isInSystemHeader(declaration->getLocation())) {
        keep_classes(declaration, kept);
      } else {
        kept.push_back(declaration);
      }
    }
    context.setTraversalScope(kept);
    reachable = kept;
    for (Decl* function : instantiated_) {
      if (context.getSourceManager().isInSystemHeader(function->getLocation())) reachable.push_back(function);
    }
  }

 private:
  std::vector<Decl*> instantiated_;
};

/// Once the walk has its list, widens the scope, so that a check which follows one of our calls
/// into a system header's template finds its way there. It reports nothing.
class RestoreScope : public tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder* finder) override {
    using namespace ast_matchers;
    finder->addMatcher(decl(unless(translationUnitDecl())), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult& match) override {
    if (!is_restored_) match.Context->setTraversalScope(reachable);
    is_restored_ = true;
  }

 private:
  bool is_restored_ = false;
};

class Action : public PluginASTAction {
 public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/,
                                                 StringRef /*file*/) override {
    return std::make_unique<NarrowScope>();
  }
  bool ParseArgs(const CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

class Module : public tidy::ClangTidyModule {
 public:
  void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<RestoreScope>("troika-restore-scope");
  }
};

const FrontendPluginRegistry::Add<Action> action{"troika-narrow-scope", "Skips the system headers"};
const tidy::ClangTidyModuleRegistry::Add<Module> checks{"troika", "Troika's checks"};

}  // namespace
