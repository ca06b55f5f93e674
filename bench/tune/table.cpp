#include <fmt/core.h>

#include <algorithm>

#include "bench/tune/tuner.hpp"

namespace troika::tune {
namespace {

std::string time_text(double seconds) { return seconds > 0 ? fmt::format("{:.4f} ms", seconds * 1e3) : "-"; }

std::string_view words_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::variant_wins: return "stored";
    case Verdict::own_choice_stands: return "own choice stands";
    case Verdict::out_of_time: return "not reached: no time";
    case Verdict::out_of_memory: return "not reached: no memory";
    case Verdict::device_lost: break;
  }
  return "not reached: device lost";
}

/// The width of a column with this heading, which holds one member of each row.
template <typename Row>
std::size_t width_of(const std::vector<Row>& rows, std::string Row::* member, std::string_view heading) {
  std::size_t width = heading.size();
  for (const Row& row : rows) width = std::max(width, (row.*member).size());
  return width;
}

/// The columns that both tables begin with.
template <typename Row>
class Names {
 public:
  explicit Names(const std::vector<Row>& rows)
      : operation_{width_of(rows, &Row::operation, "Operation")},
        class_{width_of(rows, &Row::problem_class, "Class")},
        variant_{width_of(rows, &Row::variant, "Variant")} {}

  [[nodiscard]] std::string heading() const { return text("Operation", "Class", "Variant", "Time"); }
  [[nodiscard]] std::string of(const Row& row) const {
    return text(row.operation, row.problem_class, row.variant.empty() ? "-" : row.variant,
                time_text(row.seconds));
  }

 private:
  [[nodiscard]] std::string text(std::string_view operation, std::string_view problem_class,
                                 std::string_view variant, std::string_view time) const {
    return fmt::format("{:<{}}  {:<{}}  {:<{}}  {:>12}", operation, operation_, problem_class, class_,
                       variant, variant_, time);
  }

  std::size_t operation_;
  std::size_t class_;
  std::size_t variant_;
};

}  // namespace

std::string to_table(const std::vector<Result>& results) {
  const Names names{results};
  const auto row = [](std::string_view start, std::string_view own, std::string_view gain,
                      std::string_view words) {
    return fmt::format("{}  {:>12}  {:>6}  {}\n", start, own, gain, words);
  };
  std::string table = row(names.heading(), "Own choice", "Gain", "Result");
  std::string notes;
  for (const Result& result : results) {
    const bool has_both = result.seconds > 0 && result.own_seconds > 0;
    table += row(names.of(result), time_text(result.own_seconds),
                 has_both ? fmt::format("{:.2f}x", result.own_seconds / result.seconds) : "-",
                 words_for(result.verdict));
    for (const Fault& fault : result.faults) {
      notes += fmt::format("{} {}: {} {}: {}\n", result.operation, result.problem_class,
                           fault.variant.empty() ? "the library's own choice" : fault.variant,
                           fault.is_wrong ? "is wrong" : "failed", fault.message);
    }
  }
  return table + (notes.empty() ? "" : '\n' + notes);
}

std::string to_table(const std::vector<TuningEntry>& entries) {
  const Names names{entries};
  std::string table = names.heading() + "  Driver\n";
  for (const TuningEntry& entry : entries) table += fmt::format("{}  {}\n", names.of(entry), entry.driver);
  return table;
}

}  // namespace troika::tune
