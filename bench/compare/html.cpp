// The page. It has no script, so that it shows wherever it is sent; its one switch is a set of radio buttons.
#include <algorithm>
#include <cmath>

#include "bench/compare/charts.hpp"
#include "bench/compare/page_style.hpp"

namespace troika::compare {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// The parts that are not empty.
std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part.empty() || text.empty() ? part : " · " + part;
  return text;
}

/// Nothing, without content.
Markup section(std::string_view id, std::string_view title, std::string_view lead, const Markup& content) {
  if (content.source.empty()) return {};
  return markup("<section id=\"{}\"><h2>{}</h2><p class=\"lead\">{}</p>\n{}</section>\n", id, title, lead,
                content);
}

Markup list(std::string_view classes, const std::vector<std::string>& lines) {
  Markup items;
  for (const std::string& line : lines) items += markup("<li>{}</li>", line);
  return lines.empty() ? items : markup(R"(<ul class="{}">{}</ul>)", classes, items);
}

Markup table(const std::vector<Row>& rows) {
  Markup lines;
  for (const Row& row : rows) {
    Markup cells;
    for (const std::string& cell : row) {
      const bool is_heading = &row == rows.data();
      cells += row.size() == 1 ? markup(R"(<th class="case" colspan="{}">{}</th>)", rows[0].size(), cell)
                               : markup(is_heading ? "<th>{}</th>" : "<td>{}</td>", cell);
    }
    lines += markup("<tr>{}</tr>\n", cells);
  }
  return markup("<table>{}</table>", lines);
}

Markup header(const Report& report) {
  std::array<std::size_t, 4> counts{};
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) ++counts.at(static_cast<std::size_t>(result.status));
  }
  Markup badges =
      markup(R"(<span class="badge good">{} checked and correct</span>)", counted(counts[0], "result"));
  for (const Status status : {Status::wrong, Status::failed, Status::skipped}) {
    const std::size_t count = counts.at(static_cast<std::size_t>(status));
    if (count > 0) badges += markup(R"(<span class="badge {1}">{0} {1}</span>)", count, name_of(status));
  }
  if (report.reproducible) {
    badges +=
        markup(R"(<span class="badge {}">{}</span>)",
               std::ranges::all_of(report.comparisons, agrees) ? "good" : "wrong", agreement_text(report));
  }
  std::vector<std::string> runs;
  runs.reserve(report.runs.size());
  for (const Run& run : report.runs) {
    runs.push_back(
        joined({report.runs.size() > 1 ? run.name : "", run.date.substr(0, run.date.find('T')),
                "Troika " + run.troika_version, run.system + " " + run.release, run.architecture}));
  }
  return markup("<header><p class=\"brand\">Troika comparison{}</p><h1>{} on {}</h1>{}<p>{}</p>{}</header>\n",
                report.reproducible ? ", in the reproducible mode" : "",
                counted(report.comparisons.size(), "case"), counted(report.devices.size(), "device"),
                list("runs", runs), badges, list("troubles card", troubles_in(report)));
}

/// Such as "Fastest in 3 of 4 cases, and tied in 1". Only cases with a rival count.
std::string record_of(const Report& report, const std::string& id) {
  std::size_t races = 0;
  std::size_t wins = 0;
  std::size_t ties = 0;
  for (const Comparison& comparison : report.comparisons) {
    const Result* result = correct_result(comparison, id);
    if (result == nullptr || std::ranges::count(comparison.results, Status::ok, &Result::status) < 2)
      continue;
    const Rank rank = rank_of(report, comparison, *result);
    ++races;
    if (rank.place == 1) ++(rank.is_tied ? ties : wins);
  }
  if (races == 0) return {};
  return fmt::format("Fastest kernel in {} of {}{}", wins, counted(races, "case"),
                     ties > 0 ? fmt::format(", tied in {}", ties) : "");
}

Markup device_cards(const Report& report) {
  Markup cards;
  for (const ComparedDevice& device : report.devices) {
    const DeviceInfo& info = device.info;
    const std::string twin = twin_text(report, device);
    std::vector<std::string> ceilings;
    for (const std::string_view name : ceiling_names) {
      if (ceiling(device.ceilings, name)) ceilings.push_back(ceiling_text(device, name));
    }
    const double gibibytes = static_cast<double>(info.memory_bytes) / (1 << 30);
    const std::string details = joined(
        {info.units > 0 ? counted(info.units, "unit") : "", gibibytes > 0 ? figure(gibibytes) + " GiB" : ""});
    cards += markup(
        R"(<article class="card device {}"><p><b class="id">{}</b>{}</p><h3>{}</h3><p>{}</p><p>{}</p>{})"
        R"(<p class="record">{}</p></article>)",
        colour_of(report, info.id), info.id,
        twin.empty() ? Markup{} : markup(R"( <span class="twin">{}</span>)", twin), info.name, info.driver,
        details, list("ceilings", ceilings), record_of(report, info.id));
  }
  return markup("<section id=\"devices\" class=\"cards small\">{}</section>\n", cards);
}

/// `best` is the least time among the case's results.
Markup bar(const Report& report, const Comparison& comparison, const Result& result, Clock clock,
           double best) {
  const Times& times = times_of(report, result, clock);
  const Rank rank = rank_of(report, comparison, result, clock);
  if (rank.place == 0) {
    return markup(R"(<div class="row {0}"><b class="id">{1}</b><span class="{2} untimed">{3}</span></div>)",
                  colour_of(report, result.device), result.device, name_of(result.status),
                  result.status == Status::ok ? "not measured" : name_of(result.status));
  }
  const double seconds = times.median();
  const bool is_first_call = clock == &Result::first_call;
  const Share share = clock == &Result::kernel ? share_of_ceiling(report, comparison, result) : Share{};
  const std::string details =
      joined({is_first_call ? "" : time_text(seconds),
              share.of == Share::Of::unknown ? "" : share_text(share), rank.is_tied ? "tie" : ""});
  const double length = 100 * best / seconds;
  const double noise = std::min(length * noise_of(times) / seconds, length);
  const Markup whisker = markup(R"(<div class="noise" style="left:{}%;width:{}%"></div>)", length - noise,
                                std::min(2 * noise, 105 - length + noise));  // The track leaves 5% to spare.
  return markup(R"(<div class="row {}"><b class="id">{}</b><span class="details">{}</span><b>{}</b>)"
                R"(<div class="track"><div class="bar" style="width:{}%"></div>{}</div></div>)",
                colour_of(report, result.device), result.device, details,
                is_first_call ? time_text(seconds) : speed_text(comparison, seconds), length,
                noise < 0.3 ? Markup{} : whisker);
}

Markup bar_card(const Report& report, const Comparison& comparison) {
  Markup views;
  int view = 0;
  for (const Clock clock : {&Result::kernel, &Result::with_transfers, &Result::first_call}) {
    double best = INFINITY;
    for (const Result& result : comparison.results) {
      const double seconds = times_of(report, result, clock).median();
      if (result.status == Status::ok && seconds > 0) best = std::min(best, seconds);
    }
    Markup bars;
    for (const Result& result : comparison.results) bars += bar(report, comparison, result, clock, best);
    views += markup(R"(<div class="view{}">{}</div>)", view++, bars);
  }
  return markup("<article class=\"card\"><h3>{} <span>{}</span></h3>{}</article>\n", comparison.kernel,
                comparison.name, views);
}

/// Of a series, only the largest case.
Markup bar_cards(const Report& report) {
  std::vector<const Comparison*> smaller;
  for (const Series& series : series_in(report))
    smaller.insert(smaller.end(), series.begin(), series.end() - 1);
  Markup cards;
  for (const Comparison& comparison : report.comparisons) {
    if (std::ranges::count(smaller, &comparison) == 0) cards += bar_card(report, comparison);
  }
  if (cards.source.empty()) return {};
  return markup(R"(<input type="radio" name="view" id="view0" checked><label for="view0">Kernel</label>)"
                R"(<input type="radio" name="view" id="view1"><label for="view1">With transfers</label>)"
                R"(<input type="radio" name="view" id="view2"><label for="view2">First call</label>)"
                R"(<div class="cards">{}</div>)",
                cards);
}

Markup with_legend(const Markup& legend, const Markup& cards) {
  if (cards.source.empty()) return {};
  return markup(R"(<ul class="legend">{}</ul><div class="cards">{}</div>)", legend, cards);
}

Markup curve_cards(const Report& report) {
  Markup cards;
  for (const Series& series : series_in(report)) {
    const std::vector<Crossover> overtaking = crossovers_in(report, series);
    const Markup chart = curves_chart(report, series, overtaking);
    if (chart.source.empty()) continue;
    std::vector<Row> rows{{"Overtakes the CPU", "With transfers", "Without"}};
    for (const Crossover& one : overtaking) {
      rows.push_back({one.device, crossover_text(one.with_transfers), crossover_text(one.on_device)});
    }
    cards += markup("<article class=\"card\"><h3>{} <span>{}</span></h3>{}{}</article>\n", series[0]->kernel,
                    series[0]->series, chart, overtaking.empty() ? Markup{} : table(rows));
  }
  return with_legend(curves_legend(report), cards);
}

Markup roofline_cards(const Report& report) {
  Markup cards;
  for (const ComparedDevice& device : report.devices) {
    const Markup chart = roofline_chart(report, device);
    if (chart.source.empty()) continue;
    cards +=
        markup("<article class=\"card {}\"><h3><b class=\"id\">{}</b> <span>{}</span></h3>{}</article>\n",
               colour_of(report, device.info.id), device.info.id, device.info.name, chart);
  }
  return with_legend(roofline_legend(report), cards);
}

Markup all_figures(const Report& report) {
  std::vector<std::string> notes = ceiling_notes(report);
  for (const Run& run : report.runs) {
    for (const UnavailableBackend& absent : run.unavailable) {
      notes.push_back(fmt::format("{} was unavailable{}: {}", name_of(absent.backend),
                                  report.runs.size() > 1 ? " in " + run.name : "", absent.reason));
    }
  }
  return markup(R"(<div class="card scrolls">{}</div>{})", table(result_rows(report)), list("notes", notes));
}

}  // namespace

std::string to_html(const Report& report) {
  Markup body = header(report);
  body += device_cards(report);
  body += section(
      "speed", "Speed",
      "Longer is faster. The whisker is the noise, and results within it are a tie. Kernel has the data "
      "on the device; With transfers goes from host memory and back; First call includes compiling.",
      bar_cards(report));
  body += section("curves", "Over size",
                  "Higher is faster. Solid lines are the kernel alone, and dashed ones include transfers, "
                  "which the CPU backend does not need. A shaded band marks where a GPU's dashed line "
                  "overtakes the CPU.",
                  curve_cards(report));
  body += section("rooflines", "Roofline",
                  "The roof is what the device was measured to do at best: bandwidth sets the slope, and "
                  "arithmetic the level part. It does not hold for a hollow mark, as when the data is in "
                  "cache or the kernel can use tensor cores.",
                  roofline_cards(report));
  body +=
      section("figures", "All figures",
              "Each result was held against a reference before it was timed. Times are medians of one call, "
              "with their spread.",
              all_figures(report));
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Troika comparison</title>
<style>
{}</style>
</head>
<body>
{}</body>
</html>
)",
                Markup{page_style}, body)
      .source;
}

}  // namespace troika::compare
