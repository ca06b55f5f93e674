// The page's plots, as SVG that page.css colours.
#pragma once

#include "bench/compare/markup.hpp"

namespace troika::compare {

/// Speed over size for each device, with and without transfers, and a band where a GPU overtakes the CPU with
/// them. Empty if no result is correct.
[[nodiscard]] Markup curves_chart(const Report& report, const Series& series,
                                  const std::vector<Crossover>& overtaking);

/// A device's results under its ceilings, on axes that all of the report's rooflines share. Empty if it has
/// no ceilings or no results.
[[nodiscard]] Markup roofline_chart(const Report& report, const ComparedDevice& device);

/// The mark of each device on the curves.
[[nodiscard]] Markup curves_legend(const Report& report);
/// The mark of each kernel in the rooflines.
[[nodiscard]] Markup roofline_legend(const Report& report);

}  // namespace troika::compare
