#include "cli/compare.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "bench/compare/cases.hpp"
#include "bench/compare/run.hpp"
#include "bench/compare/words.hpp"
#include "cli/nodes.hpp"
#include "cli/output.hpp"
#include "cli/watch.hpp"
#include "cli/words.hpp"
#include "io/atomic_file.hpp"
#include "io/input_file.hpp"

namespace troika::cli {
namespace {

using compare::Case;
using compare::Report;

std::string progress_bar(const compare::Progress& progress) {
  constexpr std::size_t width = 20;
  return fmt::format("[{:-<{}}] {}/{} {} on {}", std::string(width * progress.done / progress.total, '#'),
                     width, progress.done, progress.total, progress.step, progress.device);
}

Report load_report(const std::string& path) {
  io::InputFile file{path};
  const std::string text = file.read_text(file.size());
  try {
    Report report = compare::from_json(text);
    if (report.runs.size() == 1) report.runs[0].name = std::filesystem::path{path}.stem();
    return report;
  } catch (const Error& error) {
    refuse(fmt::format("cannot load '{}' as a comparison: {}", path, error.what()));
  }
}

/// Only the JSON may replace a report that is read, as when a baseline moves on.
void check_inputs_are_spared(const CompareArguments& arguments, const std::string& output) {
  std::vector<std::string> inputs = arguments.inputs;
  inputs.push_back(arguments.filter);
  if (output != arguments.json_path) {
    inputs.insert(inputs.end(), arguments.loads.begin(), arguments.loads.end());
    inputs.push_back(arguments.baseline);
  }
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, output, absent)) refuse("'" + output + "' would replace an input");
  }
}

/// Where the report goes, and what it is held against. All is checked before any work.
class Delivery {
 public:
  explicit Delivery(const CompareArguments& arguments)
      : baseline_path_{arguments.baseline},
        files_{{arguments.json_path, compare::to_json},
               {arguments.csv_path, compare::to_csv},
               {arguments.html_path, compare::to_html}} {
    std::erase_if(files_, [](const File& file) { return file.path.empty(); });
    for (const File& file : files_) {
      io::check_writable(file.path);
      check_inputs_are_spared(arguments, file.path);
      if (std::ranges::count(files_, file.path, &File::path) > 1)
        refuse("two outputs are named '" + file.path + "'");
    }
    if (!arguments.threshold.empty()) percent_ = parse_number<double>("--threshold", arguments.threshold);
    if (!(percent_ >= 0)) refuse("--threshold is a percentage of 0 or more, not " + arguments.threshold);
    if (!baseline_path_.empty()) baseline_ = load_report(baseline_path_);
  }

  void check_baseline_has_mode(bool reproducible) const {
    if (!baseline_ || baseline_->reproducible == reproducible) return;
    refuse(fmt::format("the baseline '{}' was made {} --reproducible, and these results {} it",
                       baseline_path_, reproducible ? "without" : "with", reproducible ? "with" : "without"));
  }

  void check_baseline_has_one_of(const std::vector<Case>& cases) const {
    if (!baseline_) return;
    for (const compare::Comparison& earlier : baseline_->comparisons) {
      for (const Case& subject : cases) {
        if (compare::is_same_case(earlier, compare::comparison_of(subject))) return;
      }
    }
    refuse("the baseline '" + baseline_path_ +
           "' has none of these cases; choose those that it was made with");
  }

  /// Returns the exit status. Neither a file that cannot be written nor a closed pipe costs the other files.
  [[nodiscard]] int deliver(const Report& report) const {
    bool is_good = compare::passed(report);
    for (const File& file : files_) {
      try {
        io::AtomicFile output{file.path};
        output.write(file.text_of(report));
        output.commit();
      } catch (const Error& error) {
        note(error.what());
        is_good = false;
      }
    }
    print(compare::to_table(report));
    if (baseline_ && !holds_up(report)) is_good = false;
    return is_good ? 0 : 1;
  }

 private:
  struct File {
    std::string path;
    std::string (*text_of)(const Report&);
  };

  [[nodiscard]] bool holds_up(const Report& report) const {
    const std::vector<compare::Change> changes = compare::changes_since(*baseline_, report, percent_ / 100);
    if (changes.empty()) {
      note("the baseline '" + baseline_path_ +
           "' has no correct result for these cases on a device of the same name");
      return false;
    }
    std::size_t results = 0;
    for (const compare::Comparison& comparison : report.comparisons) results += comparison.results.size();
    const auto regressions = std::ranges::count_if(changes, &compare::Change::is_regression);
    print(fmt::format(
        "\n{}\n{} of {} regressed, at a threshold of {}%.{}\n", compare::to_table(changes), regressions,
        changes.size(), percent_,
        results > changes.size() ? fmt::format(" {} more had no baseline.", results - changes.size()) : ""));
    return regressions == 0;
  }

  std::string baseline_path_;
  std::vector<File> files_;
  std::optional<Report> baseline_;
  double percent_ = 10;
};

/// The report so far, which the running thread keeps up and the watching one may take at any time.
class Salvage {
 public:
  explicit Salvage(const std::vector<Case>& cases) : cases_{cases} {}

  void keep(const compare::Progress& progress) {
    const std::lock_guard lock{mutex_};
    if (is_taken_) return;
    if (progress.done == 0) {
      for (const UnavailableBackend& absent : progress.report.runs[0].unavailable) {
        note(fmt::format("{} is unavailable: {}", name_of(absent.backend), absent.reason));
      }
    }
    show_on_terminal(progress_bar(progress));
    report_ = progress.report;
    step_ = progress.step;
    device_ = progress.device;
  }

  /// After a crash, the step that was running is a failure.
  Report take(int signal) {
    const std::lock_guard lock{mutex_};
    is_taken_ = true;
    for (compare::Run& run : report_.runs) run.interrupted = true;
    std::vector<compare::Comparison>& done = report_.comparisons;
    for (const Case& subject : cases_) {
      const compare::Comparison running = compare::comparison_of(subject);
      if (!is_crash(signal) || compare::title_of(running) != step_) continue;
      if (done.empty() || compare::title_of(done.back()) != step_) done.push_back(running);
      done.back().results.push_back(
          {.device = device_, .message = fmt::format("it crashed: {}", strsignal(signal))});
    }
    return report_;
  }

 private:
  const std::vector<Case>& cases_;
  std::mutex mutex_;
  bool is_taken_ = false;
  Report report_;
  std::string step_;
  std::string device_;
};

std::vector<Case> chosen_cases(const CompareArguments& arguments) {
  if (!arguments.inputs.empty()) return cases_on_files(arguments);
  compare::Selection selection{
      .names = arguments.kernels, .types = arguments.types, .sweep = arguments.sweep};
  for (const std::string& list : arguments.sizes) {
    for (const std::int64_t size : compare::parse_size_list(list)) selection.sizes.push_back(size);
  }
  return compare::select_cases(selection);
}

compare::Options options_of(const CompareArguments& arguments) {
  compare::Options options{
      .devices = arguments.backends, .probe = !arguments.no_probe, .reproducible = arguments.reproducible};
  if (!arguments.seconds.empty()) options.seconds = parse_number<double>("--seconds", arguments.seconds);
  if (!(options.seconds > 0)) refuse("--seconds must be more than 0, not " + arguments.seconds);
  return options;
}

int measure(const CompareArguments& arguments, const Delivery& delivery) {
  compare::Options options = options_of(arguments);
  const std::vector<Case> cases = chosen_cases(arguments);
  delivery.check_baseline_has_mode(arguments.reproducible);
  delivery.check_baseline_has_one_of(cases);

  Salvage salvage{cases};
  options.on_progress = [&](const compare::Progress& progress) { salvage.keep(progress); };
  Report report;
  const int signal = watch([&] { report = compare::run_cases(cases, options); });
  const Report salvaged = signal == 0 ? Report{} : salvage.take(signal);
  show_on_terminal("");
  if (signal == 0) return delivery.deliver(report);
  if (!salvaged.comparisons.empty()) static_cast<void>(delivery.deliver(salvaged));
  die_of(signal);
}

/// The first rank of each node measures all its devices, and rank 0 reports on all the nodes.
int measure_nodes(const CompareArguments& arguments, Ranks& ranks) {
  if (!arguments.loads.empty()) refuse("--load measures nothing, so it needs no mpirun");
  std::optional<Delivery> delivery;
  if (ranks.rank() == 0) delivery.emplace(arguments).check_baseline_has_mode(arguments.reproducible);
  const std::vector<std::string> names = ranks.gather(node_name());
  std::string own;
  if (std::ranges::find(names, node_name()) - names.begin() == ranks.rank()) {
    Report report = compare::run_cases(chosen_cases(arguments), options_of(arguments));
    report.runs[0].name = node_name();
    own = compare::to_json(report);
  }
  std::vector<Report> reports;
  for (const std::string& text : ranks.gather(own)) {
    if (!text.empty() && delivery) reports.push_back(compare::from_json(text));
  }
  return delivery ? delivery->deliver(compare::merge(reports)) : 0;
}

/// One rank's failure ends the job, since the others would wait for it.
int compare_on(Ranks& ranks, const CompareArguments& arguments) {
  try {
    const int status = measure_nodes(arguments, ranks);
    ranks.finalize();
    return status;
  } catch (const std::exception& error) {
    note(fmt::format("rank {} on {}: {}", ranks.rank(), node_name(), error.what()));
    ranks.abort(exit_status_of(error));
  }
  return 1;
}

}  // namespace

int run_compare(const CompareArguments& arguments) {
  if (Ranks* ranks = join_ranks()) return compare_on(*ranks, arguments);
  const Delivery delivery{arguments};
  if (arguments.loads.empty()) return measure(arguments, delivery);
  std::vector<Report> reports;
  reports.reserve(arguments.loads.size());
  for (const std::string& path : arguments.loads) {
    reports.push_back(load_report(path));
    if (arguments.reproducible && !reports.back().reproducible) {
      refuse("'" + path + "' was made without --reproducible, so it has no hashes");
    }
  }
  const Report report = reports.size() == 1 ? reports[0] : compare::merge(reports);
  delivery.check_baseline_has_mode(report.reproducible);
  return delivery.deliver(report);
}

}  // namespace troika::cli
