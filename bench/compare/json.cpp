// A report to and from the format that docs/compare-files.md describes.
#include "bench/compare/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "bench/compare/words.hpp"
#include "model/json_fields.hpp"

namespace troika::compare {
namespace {

using model::Json;
using model::json_of;

constexpr std::string_view format_name = "troika-compare";
constexpr int format_version = 1;

constexpr std::array<std::pair<const char*, Clock>, 3> clocks{{{"kernel", &Result::kernel},
                                                               {"with_transfers", &Result::with_transfers},
                                                               {"first_call", &Result::first_call}}};

// Writing

Json absence_json(const UnavailableBackend& absent) {
  return {{"backend", name_of(absent.backend)}, {"reason", absent.reason}};
}

Json origin_json(const Run& run) {
  return {{"troika", run.troika_version},
          {"date", run.date},
          {"host", {{"system", run.system}, {"release", run.release}, {"architecture", run.architecture}}}};
}

Json compared_json(const Report& report, const ComparedDevice& device) {
  Json json = json_of(device.info);
  json["run"] = device.run;
  if (const ComparedDevice* twin = twin_of(report, device)) json["same_hardware_as"] = twin->info.id;
  json["ceilings"] = Json::object();
  for (const Measurement& one : device.ceilings) json["ceilings"][one.name] = one.value;
  return json;
}

Json result_json(const Report& report, const Comparison& comparison, const Result& result) {
  Json json{{"device", result.device}, {"status", name_of(result.status)}};
  if (result.status != Status::failed) json["error"] = result.error;  // An infinite one is written as null.
  if (result.status != Status::ok) {
    json["message"] = result.message;
    return json;
  }
  if (result.hash) json["hash"] = hash_text(*result.hash);
  for (const auto& [key, clock] : clocks) {
    const Times& times = result.*clock;
    if (times.samples.empty()) continue;
    json["seconds"][key] = {
        {"median", times.median()}, {"spread", times.spread()}, {"samples", times.samples}};
  }
  const Rank rank = rank_of(report, comparison, result);
  json["rank"] = rank.place;
  json["tied"] = rank.is_tied;
  const Share share = share_of_ceiling(report, comparison, result);
  if (share.of != Share::Of::unknown) json["ceiling"] = name_of(share.of);
  if (share.holds()) json["share_of_ceiling"] = share.fraction;
  return json;
}

Json comparison_json(const Report& report, const Comparison& comparison) {
  Json json{{"kernel", comparison.kernel}, {"name", comparison.name}};
  if (!comparison.series.empty()) json.update({{"series", comparison.series}, {"size", comparison.size}});
  json["work"] = json_of(comparison.work);
  json["rate"] = name_of(comparison.rate);
  json["error_bound"] = comparison.error_bound;
  if (report.reproducible) json["devices_agree"] = agrees(comparison);
  json["results"] = Json::array();
  for (const Result& result : comparison.results) {
    if (result.status == Status::skipped) {
      json["skipped"].push_back({{"device", result.device}, {"message", result.message}});
    } else {
      json["results"].push_back(result_json(report, comparison, result));
    }
  }
  return json;
}

Json crossover_json(const Crossover& one) {
  const auto sizes = [](const Crossover::Sizes& both) {
    return Json{{"behind", both.behind > 0 ? Json(both.behind) : Json()},
                {"ahead", both.ahead > 0 ? Json(both.ahead) : Json()}};
  };
  return {{"kernel", one.kernel},
          {"series", one.series},
          {"device", one.device},
          {"with_transfers", sizes(one.with_transfers)},
          {"on_device", sizes(one.on_device)}};
}

/// A driver's strings need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Reading

/// A place in a file, which may be absent. Every refusal names it.
class Field {
 public:
  Field(const Json* value, std::string path) : value_{value}, path_{std::move(path)} {}

  /// Whether it is there, and not null.
  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }

  void require(bool holds, std::string_view expected) const {
    if (holds) return;
    throw Error{ErrorCode::invalid_argument, value_ == nullptr
                                                 ? fmt::format("{} is missing", path_)
                                                 : fmt::format("{} must be {}", path_, expected)};
  }

  Field operator[](std::string_view key) const {
    require(!*this || value_->is_object(), "an object");
    const std::string name{key};
    return {*this && value_->contains(name) ? &value_->at(name) : nullptr,
            path_.empty() ? name : path_ + "." + name};
  }

  [[nodiscard]] std::vector<Field> items() const {
    require(*this && value_->is_array(), "an array");
    std::vector<Field> all;
    for (const Json& item : *value_) all.emplace_back(&item, fmt::format("{}[{}]", path_, all.size()));
    return all;
  }

  [[nodiscard]] std::vector<Field> items_if_any() const { return *this ? items() : std::vector<Field>{}; }

  [[nodiscard]] std::string text() const {
    require(*this && value_->is_string(), "a string");
    return value_->get<std::string>();
  }

  /// The limits keep every ratio of these numbers finite.
  [[nodiscard]] double number(double least = 0, double most = 1e30) const {
    const double value = *this && value_->is_number() ? value_->get<double>() : NAN;
    require(value >= least && value <= most, fmt::format("a number from {} to {}", least, most));
    return value;
  }

  [[nodiscard]] std::int64_t whole(double least, double most) const {
    const double value = number(least, most);
    require(value == std::floor(value), "a whole number");
    return value_->get<std::int64_t>();
  }

  /// The enumerator, up to `last`, that it names.
  template <typename Enum>
  [[nodiscard]] Enum choice(Enum last) const {
    const std::string word = text();
    std::string names;
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      if (name_of(static_cast<Enum>(i)) == word) return static_cast<Enum>(i);
      names += fmt::format("{}{}", i > 0 ? ", " : "", name_of(static_cast<Enum>(i)));
    }
    require(false, "one of " + names);
    return last;
  }

  /// Leaves `field` as it is if there is nothing here.
  template <typename T>
  void read(T& field) const {
    if (!*this) return;
    if constexpr (std::is_same_v<T, std::string>) {
      field = text();
    } else if constexpr (std::is_enum_v<T>) {
      field = choice(std::get<T>(std::tuple{Backend::opencl, DeviceKind::gpu, Type::c64}));
    } else if constexpr (std::is_same_v<T, double>) {
      field = number();
    } else if constexpr (std::is_same_v<T, bool>) {
      require(value_->is_boolean(), "true or false");
      field = value_->get<bool>();
    } else if constexpr (std::is_same_v<T, Dim3>) {
      const std::vector<Field> extents = items();
      require(extents.size() == 3, "three numbers");
      field = {extents[0].whole(0, 0x1p62), extents[1].whole(0, 0x1p62), extents[2].whole(0, 0x1p62)};
    } else {
      field = static_cast<T>(whole(0, std::is_same_v<T, int> ? INT32_MAX : 0x1p62));
    }
  }

 private:
  const Json* value_;
  std::string path_;
};

template <typename Object>
void read_fields(const Field& json, Object& object) {
  model::for_each_field(object, [&](const char* key, auto& field) { json[key].read(field); });
}

Run read_run(const Field& json) {
  Run run;
  json["name"].read(run.name);
  json["troika"].read(run.troika_version);
  json["date"].read(run.date);
  json["host"]["system"].read(run.system);
  json["host"]["release"].read(run.release);
  json["host"]["architecture"].read(run.architecture);
  json["interrupted"].read(run.interrupted);
  return run;
}

std::size_t read_run_index(const Field& json, const Report& report) {
  return json["run"] ? json["run"].whole(0, static_cast<double>(report.runs.size() - 1)) : 0;
}

ComparedDevice read_device(const Field& json, const Report& report) {
  ComparedDevice device{.run = read_run_index(json, report)};
  for (const char* key : {"id", "backend", "kind", "name"})
    static_cast<void>(json[key].text());  // It needs these.
  read_fields(json, device.info);
  for (const ComparedDevice& other : report.devices) {
    const bool is_same_in_run = other.run == device.run && local_id(other) == local_id(device);
    json["id"].require(other.info.id != device.info.id && !is_same_in_run, "unlike the other devices' ids");
  }
  for (const std::string_view name : ceiling_names) {
    const Field value = json["ceilings"][name];
    if (value)
      device.ceilings.push_back(
          {std::string{name}, value.number(1), name.starts_with("rate") ? "op/s" : "B/s"});
  }
  return device;
}

std::uint64_t read_hash(const Field& json) {
  const std::string text = json.text();
  std::uint64_t hash = 0;
  if (text.starts_with("0x")) std::from_chars(text.data() + 2, text.data() + text.size(), hash, 16);
  json.require(text == hash_text(hash), "0x and 16 hexadecimal digits in lower case");
  return hash;
}

Result read_result(const Field& json, Status status, const Report& report, const Comparison& comparison) {
  Result result{.device = json["device"].text(), .status = status};
  json["device"].require(
      std::ranges::any_of(report.devices,
                          [&](const ComparedDevice& one) { return one.info.id == result.device; }),
      "the id of one of the devices");
  json["device"].require(std::ranges::count(comparison.results, result.device, &Result::device) == 0,
                         "a device with no other result in this case");
  json["message"].read(result.message);
  if (status == Status::wrong) result.error = json["error"] ? json["error"].number(0, INFINITY) : INFINITY;
  if (status != Status::ok) return result;

  result.error = json["error"].number(0, comparison.error_bound);
  if (report.reproducible) result.hash = read_hash(json["hash"]);
  for (const auto& [key, clock] : clocks) {
    if (!json["seconds"][key] && clock != &Result::kernel) continue;
    const Field samples = json["seconds"][key]["samples"];
    for (const Field& sample : samples.items()) (result.*clock).samples.push_back(sample.number(1e-12, 1e9));
    samples.require(!(result.*clock).samples.empty(), "one or more times");
  }
  return result;
}

Comparison read_comparison(const Field& json, const Report& report) {
  Comparison comparison{.kernel = json["kernel"].text(),
                        .name = json["name"].text(),
                        .rate = json["rate"].choice(Rate::bytes),
                        .error_bound = json["error_bound"].number(0, INFINITY)};
  json["series"].read(comparison.series);
  if (!comparison.series.empty()) comparison.size = json["size"].whole(1, 0x1p62);
  read_fields(json["work"], comparison.work);
  comparison.work.flops = json["work"]["flops"].number(comparison.rate == Rate::flops ? 1 : 0);
  comparison.work.bytes = json["work"]["bytes"].number(1);

  for (const Field& result : json["results"].items()) {
    comparison.results.push_back(
        read_result(result, result["status"].choice(Status::failed), report, comparison));
  }
  for (const Field& result : json["skipped"].items_if_any()) {
    comparison.results.push_back(read_result(result, Status::skipped, report, comparison));
  }
  std::ranges::sort(comparison.results, {},
                    [&](const Result& result) { return index_of(report, result.device); });
  return comparison;
}

Json parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // It starts with the exception's name in brackets.
    throw Error{ErrorCode::invalid_argument,
                fmt::format("it is not JSON in UTF-8: {:.200}", what.substr(what.find(' ') + 1))};
  }
}

}  // namespace

std::string to_json(const DeviceList& machine) {
  Json json{{"devices", Json::array()}, {"unavailable", Json::array()}};
  for (const DeviceInfo& info : machine.devices) json["devices"].push_back(json_of(info));
  for (const UnavailableBackend& absent : machine.unavailable)
    json["unavailable"].push_back(absence_json(absent));
  return text_of(json);
}

std::string to_json(const Report& report) {
  Json json{{"format", format_name}, {"version", format_version}};
  json.update(origin_json(report.runs.empty() ? Run{} : report.runs[0]));
  json["reproducible"] = report.reproducible;
  for (const char* list : {"runs", "devices", "unavailable", "cases", "crossovers"})
    json[list] = Json::array();
  for (std::size_t index = 0; index < report.runs.size(); ++index) {
    const Run& run = report.runs[index];
    json["runs"]
        .emplace_back(origin_json(run))
        .update({{"name", run.name}, {"interrupted", run.interrupted}});
    for (const UnavailableBackend& absent : run.unavailable) {
      json["unavailable"].emplace_back(absence_json(absent))["run"] = index;
    }
  }
  for (const ComparedDevice& device : report.devices)
    json["devices"].push_back(compared_json(report, device));
  for (const Comparison& one : report.comparisons) json["cases"].push_back(comparison_json(report, one));
  for (const Crossover& one : crossovers(report)) json["crossovers"].push_back(crossover_json(one));
  return text_of(json);
}

Report from_json(std::string_view text) {
  const Json whole = parse(text);
  const Field json{&whole, ""};
  if (!whole.is_object() || !whole.contains("format") || whole["format"] != format_name) {
    throw Error{ErrorCode::invalid_argument, fmt::format(R"(it lacks "format": "{}")", format_name)};
  }
  if (const std::int64_t version = json["version"].whole(1, INT32_MAX); version != format_version) {
    throw Error{ErrorCode::unsupported,
                fmt::format("it has version {}, and this release reads version {}", version, format_version)};
  }

  Report report;
  json["reproducible"].read(report.reproducible);
  for (const Field& run : json["runs"].items_if_any()) report.runs.push_back(read_run(run));
  if (report.runs.empty()) report.runs.push_back(read_run(json));
  for (const Field& device : json["devices"].items()) report.devices.push_back(read_device(device, report));
  for (const Field& absent : json["unavailable"].items_if_any()) {
    report.runs[read_run_index(absent, report)].unavailable.push_back(
        {absent["backend"].choice(Backend::opencl), absent["reason"].text()});
  }
  for (const Field& one : json["cases"].items()) report.comparisons.push_back(read_comparison(one, report));
  return report;
}

}  // namespace troika::compare
