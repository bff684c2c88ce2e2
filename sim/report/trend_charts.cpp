#include "sim/report/trend_charts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "models/base/format.hpp"
#include "models/io/markup.hpp"

namespace ubft {
namespace {

struct Axis {
  std::string_view title;
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;
  std::function<std::string(double)> label = [](double it) { return fmt::format("{:g}", it); };

  /// From 0 at `low` to 1 at `high`.
  [[nodiscard]] double place_of(double value) const {
    return is_logarithmic ? std::log(value / low) / std::log(high / low)
                          : (value - low) / (high - low);
  }

  /// Round values: powers of ten if the axis spans several, or else even steps.
  [[nodiscard]] std::vector<double> ticks() const {
    const bool counts_decades = is_logarithmic && high / low > 30;
    const double decade = std::pow(10, std::floor(std::log10(counts_decades ? low : high - low)));
    const double decades = (high - low) / decade;
    const double step = decade * (decades > 6 ? 2 : decades > 2 ? 1 : 0.5);
    std::vector<double> values;
    for (double it = counts_decades ? decade : std::floor(low / step) * step; it <= high;) {
      if (it >= low) values.push_back(it);
      it = counts_decades ? it * 10 : it + step;
    }
    return values;
  }
};

std::string time_label(double picoseconds) {
  return time_in_words(static_cast<Picoseconds>(std::llround(picoseconds)));
}

class Chart {
 public:
  Chart(Axis across, Axis up) : across_(std::move(across)), up_(std::move(up)) {
    for (const double tick : across_.ticks()) {
      box(x(tick), x(tick) + 1, kTop, kBottom + 4, "fill='#e4e4e4'");
      text(x(tick), kBottom + 18, across_.label(tick), "text-anchor='middle'");
    }
    for (const double tick : up_.ticks()) {
      box(kLeft - 4, kRight, y(tick), y(tick) + 1, "fill='#e4e4e4'");
      text(kLeft - 8, y(tick) + 4, up_.label(tick), "text-anchor='end'");
    }
    text((kLeft + kRight) / 2, kHeight - 6, across_.title, "text-anchor='middle'");
    text(-(kTop + kBottom) / 2, 14, up_.title, "text-anchor='middle' transform='rotate(-90)'");
  }

  /// Even a bar without width or height can be seen.
  void bar(double from, double to, double bottom, double top) {
    box(x(from), std::max(x(to), x(from) + 3), std::min(y(top), y(bottom) - 4), y(bottom),
        "fill='#0072b2'");
  }

  /// Events that are too close for a label each share one, such as "3-5".
  void mark(std::span<const RunEvent> events, Clock clock) {
    constexpr double kLabelWidth = 48;
    const auto place = [&](Cycle cycle) { return x(static_cast<double>(clock.time_of(cycle))); };
    for (std::size_t first = 0, next = 0; first < events.size(); first = next) {
      const double left = place(events[first].cycle);
      for (; next < events.size() && place(events[next].cycle) < left + kLabelWidth; ++next) {
        const RunEvent& event = events[next];
        box(place(event.cycle), place(event.cycle + event.cycles) + 1, kTop - 6, kBottom,
            event.cycles > 0 ? "fill='#e69f00' opacity='.15'" : "fill='#d55e00'", event.text);
      }
      text(left, kTop - 11,
           next == first + 1 ? std::to_string(next) : fmt::format("{}-{}", first + 1, next),
           "fill='#a04500' font-weight='bold'");
    }
  }

  [[nodiscard]] std::string svg() const {
    return fmt::format(
        "<svg width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-size='12' fill='#555'>\n"
        "{2}</svg>\n",
        kWidth, kHeight, shapes_);
  }

 private:
  static constexpr int kWidth = 1020;
  static constexpr int kHeight = 270;
  // The edges of the plot.
  static constexpr double kLeft = 80;
  static constexpr double kRight = 990;
  static constexpr double kTop = 30;
  static constexpr double kBottom = 225;

  [[nodiscard]] double x(double value) const {
    return std::lerp(kLeft, kRight, across_.place_of(value));
  }
  [[nodiscard]] double y(double value) const {
    return std::lerp(kBottom, kTop, up_.place_of(value));
  }

  void box(double left, double right, double top, double bottom, std::string_view style,
           std::string_view tip = "") {
    shapes_ +=
        fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' {}>{}</rect>\n",
                    left, top, right - left, bottom - top, style,
                    tip.empty() ? "" : "<title>" + xml_text(tip) + "</title>");
  }
  void text(double left, double top, std::string_view words, std::string_view style) {
    shapes_ += svg_text(left, top, words, style);
  }

  Axis across_;
  Axis up_;
  std::string shapes_;
};

Axis latency_axis(const Statistics& statistics, Clock clock) {
  constexpr double kMargin = 1.1;
  const auto time = [&](unsigned percent) {
    return static_cast<double>(clock.time_of(std::max<Cycle>(*statistics.latency(percent), 1)));
  };
  return {"latency", time(0) / kMargin, time(100) * kMargin, true, time_label};
}

/// `bar_of` gives the bottom and the top of a slice's bar, if it has one.
std::string chart_over_time(const Trend& trend, std::span<const RunEvent> events, Clock clock,
                            const Axis& up, const auto& bar_of) {
  const auto start_of = [&](std::size_t slice) {
    return static_cast<double>(clock.time_of(slice * trend.cycles_per_slice()));
  };
  Chart chart({"simulated time", 0, start_of(trend.slices().size()), false, time_label}, up);
  chart.mark(events, clock);
  for (std::size_t slice = 0; slice < trend.slices().size(); ++slice) {
    if (const auto ends = bar_of(trend.slices()[slice]))
      chart.bar(start_of(slice), start_of(slice + 1), ends->first, ends->second);
  }
  return chart.svg();
}

using Ends = std::optional<std::pair<double, double>>;

}  // namespace

std::string throughput_chart(const Trend& trend, std::span<const RunEvent> events, Clock clock) {
  const auto rate = [&](std::uint64_t decisions) {
    return static_cast<double>(decisions) / clock.microseconds(trend.cycles_per_slice());
  };
  const std::uint64_t most =
      std::ranges::max(trend.slices(), {}, &Trend::Slice::decisions).decisions;
  const Axis up{"million decisions/s", 0, rate(std::max<std::uint64_t>(most, 1))};
  return chart_over_time(trend, events, clock, up, [&](const Trend::Slice& slice) {
    return slice.decisions > 0 ? Ends({0, rate(slice.decisions)}) : Ends();
  });
}

std::string latency_chart(const Trend& trend, std::span<const RunEvent> events, Clock clock) {
  const Axis up = latency_axis(trend.statistics(), clock);
  const auto time = [&](Cycle cycles) {
    return std::max(static_cast<double>(clock.time_of(cycles)), up.low);
  };
  return chart_over_time(trend, events, clock, up, [&](const Trend::Slice& slice) {
    if (slice.least_latency > slice.most_latency) return Ends();
    return Ends({time(slice.least_latency), time(slice.most_latency)});
  });
}

std::string latency_histogram(const Statistics& statistics, Clock clock) {
  constexpr std::size_t kBins = 60;
  const Axis across = latency_axis(statistics, clock);
  std::array<double, kBins> bins{};
  for (const auto& [cycles, rounds] : statistics.latencies()) {
    const double time = std::max(static_cast<double>(clock.time_of(cycles)), across.low);
    bins.at(static_cast<std::size_t>(across.place_of(time) * kBins)) += static_cast<double>(rounds);
  }
  const auto edge = [&](std::size_t bin) {
    return across.low * std::pow(across.high / across.low, static_cast<double>(bin) / kBins);
  };
  // An axis up to 3 or more has its ticks at whole numbers.
  Chart chart(across, {"proposals", 0, std::max(3.0, std::ranges::max(bins))});
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    if (bins.at(bin) > 0) chart.bar(edge(bin), edge(bin + 1), 0, bins.at(bin));
  }
  return chart.svg();
}

}  // namespace ubft
