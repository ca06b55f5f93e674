#include "bench/compare/charts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace troika::compare {
namespace {

struct Point {
  double x = 0;
  double y = 0;
};

/// What a logarithmic axis spans.
struct Range {
  double low = INFINITY;
  double high = 0;

  void include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  [[nodiscard]] bool empty() const { return low > high; }
  /// With a margin, so that no mark lies on the frame.
  [[nodiscard]] Range padded(double factor) const { return {low / factor, high * factor}; }
  [[nodiscard]] double fraction(double value) const { return std::log(value / low) / std::log(high / low); }
};

struct Tick {
  double value;
  std::string label;
};

/// Powers of ten; and their doubles and halves, on a short axis.
std::vector<Tick> round_ticks(const Range& range) {
  constexpr std::array suffixes{"", "k", "M"};
  const bool is_short = range.high < 200 * range.low;
  std::vector<Tick> ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(range.low))); std::pow(10, power) <= range.high;
       ++power) {
    for (const double digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, power);
      if (value < range.low || value > range.high || (digit > 1 && !is_short)) continue;
      const int thousands = std::clamp(power / 3, 0, 2);
      ticks.push_back({value, fmt::format("{:g}{}", value / std::pow(1e3, thousands), suffixes[thousands])});
    }
  }
  return ticks;
}

/// Outlines around (0, 0), of about one weight.
constexpr std::array marks{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
                           "m-3.6-3.6h7.2v7.2h-7.2z",
                           "m0-5l4.8 8.4h-9.6z",
                           "m0-5l5 5l-5 5l-5-5z",
                           "m0 5l4.8-8.4h-9.6z",
                           "m-4-4.8l8.4 4.8l-8.4 4.8z"};

Markup legend_entry(std::size_t shape, const std::string& classes, const std::string& text) {
  return markup(R"(<li><svg viewBox="-6 -6 12 12"><path class="mark {}" d="M0 0{}"/></svg>{}</li>)", classes,
                marks[shape % marks.size()], text);
}

/// Two logarithmic axes, and what is drawn between them.
class Plot {
 public:
  Plot(const Range& x, const Range& y) : x_{x}, y_{y} {}

  void axes(const std::vector<Tick>& x_ticks, std::string_view x_title, std::string_view y_title) {
    double free_from = 0;
    for (const Tick& tick : x_ticks) {
      const double x = place({tick.value, y_.low}).x;
      const double half_width = 4.5 * static_cast<double>(tick.label.size()) + 3;
      if (x - half_width < free_from) continue;
      free_from = x + half_width;
      drawn_ +=
          markup(R"(<path class="grid" d="M{0} {1}V{2}"/><text x="{0}" y="{3}" class="middle">{4}</text>)", x,
                 top, bottom, bottom + 19, tick.label);
    }
    double free_below = INFINITY;
    for (const Tick& tick : round_ticks(y_)) {
      const double y = place({x_.low, tick.value}).y;
      if (y > free_below) continue;
      free_below = y - 20;
      drawn_ += markup(R"(<path class="grid" d="M{0} {1}H{2}"/><text x="{3}" y="{4}" class="end">{5}</text>)",
                       left, y, right, left - 7, y + 4, tick.label);
    }
    drawn_ += markup(R"(<path class="frame" d="M{0} {1}V{2}H{3}"/><text x="{0}" y="{4}">{5}</text>)"
                     R"(<text x="{6}" y="{7}" class="middle">{8}</text>)",
                     left, top, bottom, right, top - 10, y_title, (left + right) / 2, bottom + 41, x_title);
  }

  void line(const std::vector<Point>& points, const std::string& classes) {
    Markup places;
    for (const Point& point : points) places += markup("{},{} ", place(point).x, place(point).y);
    drawn_ += markup(R"(<polyline class="{}" points="{}"/>)", classes, places);
  }

  void mark(const Point& point, std::size_t shape, const std::string& classes, const std::string& tip) {
    drawn_ += markup(R"(<path class="mark {}" d="M{} {}{}"><title>{}</title></path>)", classes,
                     place(point).x, place(point).y, marks[shape % marks.size()], tip);
  }

  /// The full height, between two values.
  void band(double from, double to, const std::string& classes) {
    drawn_ += markup(R"(<path class="band {}" d="M{} {}H{}V{}H{}z"/>)", classes, place({from, y_.low}).x, top,
                     place({to, y_.low}).x, bottom, place({from, y_.low}).x);
  }

  [[nodiscard]] Markup svg(const std::string& description) const {
    return markup(R"(<svg class="plot" viewBox="0 0 500 320" role="img" aria-label="{}">{}</svg>)",
                  description, drawn_);
  }

 private:
  static constexpr double left = 56;
  static constexpr double right = 486;
  static constexpr double top = 26;
  static constexpr double bottom = 272;

  [[nodiscard]] Point place(const Point& point) const {
    return {left + x_.fraction(point.x) * (right - left), bottom - y_.fraction(point.y) * (bottom - top)};
  }

  Range x_;
  Range y_;
  Markup drawn_;
};

struct Curve {
  std::string classes;
  std::size_t shape;
  std::vector<Point> points{};
  std::vector<std::string> tips{};
};

Curve curve_of(const Report& report, const Series& series, const std::string& id, Clock clock) {
  const bool has_transfers = clock == &Result::with_transfers;
  Curve curve{colour_of(report, id) + (has_transfers ? " transfers" : ""), index_of(report, id)};
  for (const Comparison* comparison : series) {
    const Result* result = correct_result(*comparison, id);
    if (result == nullptr || (result->*clock).samples.empty()) continue;
    const double seconds = (result->*clock).median();
    curve.points.push_back({static_cast<double>(comparison->size), amount_of(*comparison) / seconds / 1e9});
    curve.tips.push_back(fmt::format("{} on {}{}: {}, {}", title_of(*comparison), id,
                                     has_transfers ? ", with transfers" : "", time_text(seconds),
                                     speed_text(*comparison, seconds)));
  }
  return curve;
}

/// Operations a byte, and billions of them a second. None if the result is not on a roofline.
std::optional<Point> roofline_point(const Report& report, const Comparison& comparison,
                                    const Result& result) {
  const Work& work = comparison.work;
  if (work.flops < 1 || share_of_ceiling(report, comparison, result).of == Share::Of::unknown) return {};
  return Point{work.flops / work.bytes, work.flops / result.kernel.median() / 1e9};
}

/// In GB/s, the greater of reading and copying.
double slope_of(const ComparedDevice& device) {
  return std::max(ceiling(device.ceilings, "bandwidth.copy"), ceiling(device.ceilings, "bandwidth.read"))
             .value_or(0) /
         1e9;
}

/// Those of the rooflines, in order.
std::vector<std::string> kernels_in(const Report& report) {
  std::vector<std::string> kernels;
  for (const Comparison& comparison : report.comparisons) {
    if (comparison.work.flops < 1 || std::ranges::count(kernels, comparison.kernel) > 0) continue;
    kernels.push_back(comparison.kernel);
  }
  return kernels;
}

/// They hold every point, and the ridge and both ends of every roof.
std::pair<Range, Range> roofline_ranges(const Report& report) {
  Range x;
  Range y;
  double least_slope = INFINITY;
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      const std::optional<Point> point = roofline_point(report, comparison, result);
      if (!point) continue;
      const ComparedDevice& device = device_of(report, result.device);
      const double peak = *ceiling(device.ceilings, rate_name(comparison.work)) / 1e9;
      for (const Point& held : {*point, Point{peak / slope_of(device), peak}}) {
        x.include(held.x);
        y.include(held.y);
      }
      least_slope = std::min(least_slope, slope_of(device));
    }
  }
  x = x.padded(2.5);
  y.include(least_slope * x.low);
  return {x, {y.low / 1.5, y.high * 2}};
}

}  // namespace

Markup curves_chart(const Report& report, const Series& series, const std::vector<Crossover>& overtaking) {
  std::vector<Curve> curves;
  Range speeds;
  for (const Clock clock : {&Result::with_transfers, &Result::kernel}) {
    for (const ComparedDevice& device : report.devices) {
      const Curve& curve = curves.emplace_back(curve_of(report, series, device.info.id, clock));
      for (const Point& point : curve.points) speeds.include(point.y);
    }
  }
  if (speeds.empty()) return {};

  std::vector<Tick> sizes;
  for (const Comparison* one : series)
    sizes.push_back({static_cast<double>(one->size), size_text(one->size)});
  Plot plot{Range{sizes.front().value, sizes.back().value}.padded(1.15), speeds.padded(1.6)};
  plot.axes(sizes, "N", unit_of(series[0]->rate));
  for (const Crossover& one : overtaking) {
    const auto [behind, ahead] = one.with_transfers;
    if (behind == 0 || ahead == 0) continue;
    plot.band(static_cast<double>(behind), static_cast<double>(ahead), colour_of(report, one.device));
  }
  for (const Curve& curve : curves) {
    if (curve.points.size() > 1) plot.line(curve.points, "curve " + curve.classes);
    for (std::size_t i = 0; i < curve.points.size(); ++i)
      plot.mark(curve.points[i], curve.shape, curve.classes, curve.tips[i]);
  }
  return plot.svg(fmt::format("Speed of {} {} over N", series[0]->kernel, series[0]->series));
}

Markup roofline_chart(const Report& report, const ComparedDevice& device) {
  const std::string& id = device.info.id;
  std::vector<const Comparison*> shown;
  std::set<std::pair<double, std::string_view>, std::greater<>> peaks;
  for (const Comparison& comparison : report.comparisons) {
    const Result* result = correct_result(comparison, id);
    if (result == nullptr || !roofline_point(report, comparison, *result)) continue;
    shown.push_back(&comparison);
    peaks.emplace(*ceiling(device.ceilings, rate_name(comparison.work)) / 1e9, rate_name(comparison.work));
  }
  if (shown.empty()) return {};

  const auto [x, y] = roofline_ranges(report);
  Plot plot{x, y};
  plot.axes(round_ticks(x), "FLOP a byte", "GFLOP/s");
  const double slope = slope_of(device);
  std::string label;
  for (const auto& [peak, name] : peaks) {
    plot.line({{x.low, slope * x.low}, {peak / slope, peak}, {x.high, peak}},
              label.empty() ? "roof" : "roof lower");
    label += " · " + ceiling_text(device, name);
  }

  const std::vector<std::string> kernels = kernels_in(report);
  for (const Comparison* comparison : shown) {
    const Result& result = *correct_result(*comparison, id);
    const Share share = share_of_ceiling(report, *comparison, result);
    plot.mark(*roofline_point(report, *comparison, result),
              std::ranges::find(kernels, comparison->kernel) - kernels.begin(),
              colour_of(report, id) + (share.holds() ? "" : " beyond"),
              fmt::format("{}: {}, {}", title_of(*comparison),
                          speed_text(*comparison, result.kernel.median()), share_text(share)));
  }
  return markup(R"({}<p class="caption">Roof: {} GB/s{}</p>)", plot.svg("Roofline of " + id), figure(slope),
                label);
}

Markup curves_legend(const Report& report) {
  Markup legend;
  for (const ComparedDevice& device : report.devices) {
    const std::string& id = device.info.id;
    legend += legend_entry(index_of(report, id), colour_of(report, id), id);
  }
  return legend;
}

Markup roofline_legend(const Report& report) {
  Markup legend;
  std::size_t shape = 0;
  for (const std::string& kernel : kernels_in(report)) legend += legend_entry(shape++, "", kernel);
  return legend;
}

}  // namespace troika::compare
