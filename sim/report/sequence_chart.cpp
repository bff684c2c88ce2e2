#include "sim/report/sequence_chart.hpp"

#include <algorithm>

#include "models/base/format.hpp"
#include "models/io/markup.hpp"

namespace ubft {
namespace {

using Leg = RecordedRound::Leg;
using Message = Diagnostician::Message;

constexpr int kWidth = 1020;
constexpr int kPanelHeight = 640;
constexpr int kLeft = 130;  // the x of the first lifeline; kRight is the last
constexpr int kRight = 530;
constexpr int kTop = 80;
constexpr int kBottom = 580;
constexpr int kTableLeft = 660;
constexpr int kRowHeight = 19;
constexpr std::size_t kMostRows = 22;
constexpr std::size_t kMostArrows = 2000;

// Okabe and Ito's palette and then Tol's, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 12> kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                    "#d55e00", "#56b4e9", "#000000", "#882255",
                                                    "#999933", "#332288", "#44aa99", "#888888"};

class Panel {
 public:
  Panel(const RecordedRound& round, Clock clock)
      : round_(&round),
        legs_(round.critical_path()),
        end_(round.proposed + 1),
        replicas_(static_cast<int>(round.decided.size())),
        nodes_(replicas_) {
    for (const Cycle cycle : round.decided) reach(cycle);
    for (const Message& message : round.messages) {
      reach(message.request.landed() ? message.request.ended : message.request.posted);
      nodes_ = std::max(nodes_, message.request.to + 1);
      if (std::ranges::count(names_, message.name) == 0) names_.push_back(message.name);
    }
    draw_title(clock);
    draw_lifelines();
    for (std::size_t index = 0; index < std::min(round.messages.size(), kMostArrows); ++index)
      draw_arrow(index);
    draw_legend();
    draw_legs();
  }

  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  void reach(Cycle cycle) {
    if (cycle != kNever) end_ = std::max(end_, cycle);
  }

  [[nodiscard]] double x(int replica) const {
    return kLeft + (kRight - kLeft) * replica / static_cast<double>(nodes_ - 1);
  }
  [[nodiscard]] double y(Cycle cycle) const {
    return kTop + (kBottom - kTop) *
                      static_cast<double>(std::max(cycle, round_->proposed) - round_->proposed) /
                      static_cast<double>(end_ - round_->proposed);
  }
  [[nodiscard]] std::size_t colour_of(const std::string& name) const {
    return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin()) %
           kColours.size();
  }

  void text(double left, double top, std::string_view words, std::string_view style = "") {
    svg_ += svg_text(left, top, words, style);
  }
  void line(double x1, double y1, double x2, double y2, std::string_view style,
            std::string_view tip = "") {
    svg_ += fmt::format(
        "<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' {}><title>{}</title></line>\n", x1,
        y1, x2, y2, style, xml_text(tip));
  }
  void mark(int replica, Cycle cycle, std::string_view words) {
    svg_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4'/>\n", x(replica), y(cycle));
    text(x(replica) + (replica == 0 ? -8 : 8), y(cycle) + (cycle == round_->proposed ? -5 : 15),
         words, replica == 0 ? "text-anchor='end'" : "");
  }

  void draw_title(Clock clock) {
    const Cycle decided = round_->decided[static_cast<std::size_t>(round_->proposer)];
    const Cycle cycles = decided - round_->proposed;
    text(20, 26,
         fmt::format("k={}, m={}, proposed at replica {}: {}", round_->k, round_->value.value_or(0),
                     round_->proposer,
                     decided == kNever ? "never decided there"
                                       : fmt::format("{} cycles, {:.2f} us (simulated)", cycles,
                                                     clock.microseconds(cycles))),
         "font-size='16' font-weight='bold'");
  }

  void draw_lifelines() {
    constexpr Cycle kTicks = 5;
    text(70, kTop - 26, "cycle", "text-anchor='end' fill='#666'");
    for (Cycle tick = 0; tick <= kTicks; ++tick) {
      const Cycle cycle = round_->proposed + (end_ - round_->proposed) * tick / kTicks;
      line(76, y(cycle), kRight + 20, y(cycle), "stroke='#e4e4e4'");
      text(70, y(cycle) + 4, std::to_string(cycle), "text-anchor='end' fill='#666'");
    }
    for (int node = 0; node < nodes_; ++node) {
      const bool is_replica = node < replicas_;
      line(x(node), kTop - 18, x(node), kBottom + 8,
           is_replica ? "stroke='#444'" : "stroke='#aaa'");
      // Ten names do not fit in one row.
      text(
          x(node), kTop - (nodes_ > 7 && node % 2 == 1 ? 38 : 26),
          is_replica ? fmt::format("replica {}", node) : fmt::format("memory {}", node - replicas_),
          "text-anchor='middle'");
    }
    int replica = 0;
    for (const Cycle decided : round_->decided) {
      if (decided != kNever)
        mark(replica, decided, replica == round_->proposer ? "output" : "update");
      ++replica;
    }
    mark(round_->proposer, round_->proposed, "input");
  }

  void draw_arrow(std::size_t index) {
    const auto& [request, name, step] = round_->messages[index];
    const std::size_t colour = colour_of(name);
    const std::string tip =
        fmt::format("{}: {}, sent in cycle {}", name, request.describe(), request.posted);
    if (!request.landed()) {
      const double halfway = (x(request.from) + x(request.to)) / 2;
      line(x(request.from), y(request.posted), halfway, y(request.posted) + 12,
           fmt::format("stroke='{}' stroke-dasharray='4 3'", kColours[colour]), tip);
      // Requests to a dead node come in crowds, and a label for each would be unreadable.
      if (y(request.posted) < last_label_ + kRowHeight) return;
      last_label_ = y(request.posted);
      text(halfway, last_label_ + 17, request.ended == kNever ? "..." : "dropped",
           "text-anchor='middle'");
      return;
    }
    const bool is_critical = std::ranges::count(legs_, index, &Leg::message) > 0;
    const bool comes_back = request.meta.op == Meta::kRead;
    line(x(comes_back ? request.to : request.from), y(request.posted),
         x(comes_back ? request.from : request.to), y(request.ended),
         fmt::format("stroke='{}' stroke-width='{}' marker-end='url(#head{})'", kColours[colour],
                     is_critical ? 3.5 : 1, colour),
         tip);
  }

  void draw_legend() {
    double left = 20;
    double top = kBottom + 36;
    for (const std::string& name : names_) {
      if (left > kWidth - 160) {
        left = 20;
        top += 16;
      }
      line(left, top, left + 18, top,
           fmt::format("stroke='{}' stroke-width='3'", kColours[colour_of(name)]));
      text(left + 23, top + 4, name);
      left += 42 + 8 * static_cast<double>(name.size());
    }
  }

  void draw_legs() {
    if (legs_.empty()) return;
    double top = kTop - 26;
    const auto row = [&](std::string_view cycles, std::string_view where, std::string_view style) {
      text(kTableLeft, top, cycles, fmt::format("text-anchor='end' {}", style));
      text(kTableLeft + 12, top, where, style);
      top += kRowHeight;
    };
    constexpr std::string_view kBold = "font-weight='bold'";
    row("cycles", "along the thick arrows", kBold);
    std::array<Cycle, 2> totals{};
    for (std::size_t index = 0; index < legs_.size(); ++index) {
      const Leg& leg = legs_[index];
      totals[leg.message ? 1 : 0] += leg.cycles;
      if (index == kMostRows) row("...", "", "");
      if (index >= kMostRows) continue;
      if (leg.message) {
        const Message& message = round_->messages[*leg.message];
        row(std::to_string(leg.cycles),
            fmt::format("{} from replica {} to {}", message.name, leg.replica,
                        message.request.to < replicas_
                            ? std::to_string(message.request.to)
                            : name_of_node(message.request.to, replicas_)),
            fmt::format("fill='{}'", kColours[colour_of(message.name)]));
      } else {
        row(std::to_string(leg.cycles),
            fmt::format("in replica {}, until {}", leg.replica, leg.until), "");
      }
    }
    top += kRowHeight / 2.0;
    row(std::to_string(totals[0]), "in the cores, polling included", kBold);
    row(std::to_string(totals[1]), "in the RoCE stacks and the network", kBold);
  }

  const RecordedRound* round_;
  std::vector<Leg> legs_;
  Cycle end_;
  int replicas_;
  int nodes_;  // with the memory nodes, if a message goes to one
  std::vector<std::string> names_;
  double last_label_ = 0;  // the y of the last request that is labelled as lost
  std::string svg_;
};

}  // namespace

std::string to_sequence_chart(const std::vector<RecordedRound>& rounds, Clock clock) {
  std::string svg = fmt::format(
      R"(<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' font-size='12'>
<rect width='100%' height='100%' fill='#fff'/>
)",
      kWidth, rounds.empty() ? 40 : kPanelHeight * rounds.size());
  for (std::size_t colour = 0; colour < kColours.size(); ++colour) {
    svg += fmt::format(
        R"(<marker id='head{}' markerUnits='userSpaceOnUse' markerWidth='11' markerHeight='10' refX='11' refY='5' orient='auto'><path d='M0 0L11 5L0 10z' fill='{}'/></marker>
)",
        colour, kColours[colour]);
  }
  if (rounds.empty()) svg += "<text x='20' y='26'>None of the chosen rounds began.</text>\n";
  for (std::size_t index = 0; index < rounds.size(); ++index) {
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", index * kPanelHeight,
                       Panel(rounds[index], clock).svg());
  }
  return svg + "</svg>\n";
}

}  // namespace ubft
