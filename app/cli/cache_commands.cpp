#include "cli/command.hpp"
#include "formats/policy_file.hpp"
#include "workspace/cache_care.hpp"

#include <unistd.h>

#include <ostream>

// The commands about Overrun itself: its cache, its policy and its window.
namespace overrun::cli {

int cache(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  if (words.empty() || words == Names{"info"}) {
    const auto workspace = context.open();
    const auto info = cache_info(*workspace);
    context.print({Record{{"path", workspace->cache_path().string()},
                          {"format", info.format},
                          {"journal", info.journal},
                          {"bytes", info.bytes},
                          {"submissions", info.submissions},
                          {"runs", info.runs},
                          {"outputs", info.outputs},
                          {"output_bytes", info.output_bytes}}},
                  "path format journal? bytes submissions? runs outputs output_bytes?");
  } else if (words == Names{"check"}) {
    const auto problems = cache_problems(*context.open());
    if (problems.empty()) return context.conclude({"The cache is sound."}, {});
    return context.conclude({"The cache is damaged; it was left as it is."}, problems);
  } else if (words.size() == 2 && words[0] == "backup") {
    back_up_cache(*context.open(), words[1]);
    context.say("Wrote " + words[1]);
  } else if (words == Names{"prune"} && arguments.before) {
    const auto count = prune_cache(*context.open(), *arguments.before);
    context.say(fmt::format("Dropped the text of {}; all times are kept.",
                            counted(static_cast<std::size_t>(count), "output")));
  } else {
    throw UsageError("cache takes one of: info, check, backup FILE, prune --before DATE");
  }
  return exit_success;
}

int print_policy(const Context& context) {
  context.terminal.out << default_policy_text();
  return exit_success;
}

int start_window(const Context& context) {
  const auto& options = context.arguments.workspace;
  Names line{std::filesystem::read_symlink("/proc/self/exe").replace_filename("overrun-gui")};
  if (!options.cache.empty()) line.push_back("--cache=" + options.cache.string());
  if (!options.policy.empty()) line.push_back("--policy=" + options.policy.string());
  if (options.sample) line.emplace_back("--sample");
  std::vector<char*> argv;
  for (auto& word : line) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv.front(), argv.data());
  throw Error("cannot start {}: the window is not installed", line.front());
}

}  // namespace overrun::cli
