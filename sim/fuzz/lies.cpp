#include "sim/fuzz/lies.hpp"

#include <algorithm>

namespace ubft::fuzz {
namespace {

using Edit = NodeFault::Edit;
using Kind = NodeFault::Kind;

constexpr std::size_t kMostEdits = 8;

class Liar {
 public:
  Liar(NodeFault& lie, const CoreTraits& core, int replicas, Random& random)
      : lie_(&lie), core_(&core), replicas_(replicas), random_(&random) {}

  void draw() {
    if (takes("every") && random_->chance(0.5)) return draw_a_volley();
    draw_peers();
    draw_pace();
    draw_message();
  }

  void mutate() {
    // The two ways to give edits become one, so that the rest need not know.
    lie_->edits = lie_->all_edits();
    lie_->field.clear();
    std::vector<Edit>& edits = lie_->edits;
    if (!takes("edit") || random_->chance(0.35))
      return (this->*random_->one_of({&Liar::draw_peers, &Liar::draw_pace, &Liar::draw_message}))();
    if (edits.empty() || (edits.size() < kMostEdits && random_->chance(0.3)))
      return edits.push_back(any_edit());
    const auto edit = edits.begin() + static_cast<std::ptrdiff_t>(random_->below(edits.size()));
    if (edits.size() > least_edits() && random_->chance(0.25)) {
      edits.erase(edit);
    } else {
      (this->*random_->one_of({&Liar::draw_field, &Liar::draw_value, &Liar::draw_scope}))(*edit);
    }
  }

 private:
  [[nodiscard]] bool takes(std::string_view key) const {
    return faults::row_of(lie_->kind).keys.takes(key);
  }
  [[nodiscard]] std::size_t least_edits() const { return lie_->kind == Kind::kAlter ? 1 : 0; }

  template <typename Item>
  const Item& weighted(const std::vector<Item>& items) {
    std::vector<const Item*> tickets;
    for (const Item& item : items) tickets.insert(tickets.end(), item.weight, &item);
    return *tickets[random_->below(tickets.size())];
  }

  std::uint32_t some_peers() {
    const std::uint64_t peers = low_bits(static_cast<unsigned>(replicas_)) & ~(1U << lie_->node);
    for (;;) {
      if (const std::uint64_t some = random_->next() & peers; some != 0)
        return static_cast<std::uint32_t>(some);
    }
  }

  /// Many quick forgeries of any kind, with some of their copies edited anywhere. One such run
  /// tries as much as dozens of runs with a single lie.
  void draw_a_volley() {
    lie_->every = random_->one_of<Cycle>({128, 256});
    lie_->times = random_->one_of<std::uint64_t>({32, 64, 128});
    using enum NodeFault::Change;
    lie_->edits = {{.change = random_->one_of({kOneOff, kExtreme, kRandom}), .probability = 0.5}};
  }

  void draw_peers() {
    if (takes("origins")) lie_->peers = some_peers();
    if (takes("towards")) lie_->peers = random_->chance(0.45) ? some_peers() : ~0U;
  }

  void draw_pace() {
    if (takes("probability")) lie_->probability = random_->one_of({0.1, 0.5, 1.0, 1.0, 1.0});
    if (takes("every")) lie_->every = random_->one_of<Cycle>({256, 256, 1024, 1024, 4096});
    // Forging without end keeps the signers busy, which makes a run slow and hides the aftermath.
    if (takes("times"))
      lie_->times = random_->one_of<std::optional<std::uint64_t>>({1, 2, 4, 8, 16, 64, {}});
  }

  void draw_message() {
    if (!takes("message")) return;
    const bool names_one = lie_->kind != Kind::kFlood && random_->chance(0.75);
    lie_->message = names_one ? weighted(core_->messages).name : "";
    if (!takes("edit")) return;
    lie_->edits.resize(std::max(least_edits(), random_->one_of<std::size_t>({0, 1, 1, 1, 2, 3})));
    std::ranges::generate(lie_->edits, [&] { return any_edit(); });
  }

  Edit any_edit() {
    Edit edit;
    draw_field(edit);
    draw_scope(edit);
    return edit;
  }

  /// Most batches and requests are short, so the early places are the likeliest to be in use.
  unsigned early_place(unsigned places) {
    return static_cast<unsigned>(random_->below(1 + random_->below(places)));
  }

  void draw_field(Edit& edit) {
    edit = {.peers = edit.peers, .probability = edit.probability};
    // Without a field, each message is edited elsewhere. So one run tries many forgeries.
    if (!lie_->message.empty() && random_->chance(lie_->kind == Kind::kForge ? 0.4 : 0.8)) {
      const MessageField& field = weighted(core_->require_message(lie_->message).fields);
      edit.field = field.name;
      edit.batch = early_place(field.batches);
      edit.proposal = random_->chance(0.25) ? early_place(field.proposals) : 0;
    }
    draw_value(edit);
  }

  void draw_value(Edit& edit) {
    using enum NodeFault::Change;
    edit.change =
        random_->one_of({kOneOff, kOneOff, kEarlier, kPerPeer, kPerPeer, kExtreme, kRandom});
    edit.to.reset();
    if (edit.field.empty() || !random_->chance(0.25)) return;
    // A small value is the likeliest to mean something.
    const std::vector<MessageField>& fields = core_->require_message(lie_->message).fields;
    const unsigned width = std::ranges::find(fields, edit.field, &MessageField::name)->width;
    edit.to = early_place(16) & low_bits(width);
  }

  /// An edit that spares some copies puts true and false messages side by side.
  void draw_scope(Edit& edit) {
    edit.peers = random_->chance(0.25) ? some_peers() : ~0U;
    edit.probability = random_->chance(0.3) ? 0.5 : 1;
  }

  NodeFault* lie_;
  const CoreTraits* core_;
  int replicas_;
  Random* random_;
};

}  // namespace

std::vector<NodeFault> draw_lie(NodeFault bare, const CoreTraits& core, int replicas,
                                Random& random) {
  Liar(bare, core, replicas, random).draw();
  if (bare.kind != Kind::kForge || random.chance(0.3)) return {bare};
  // An honest core would soon overwrite the forgeries, or repair what they did.
  NodeFault silence{.kind = Kind::kDrop, .node = bare.node, .at = bare.at};
  silence.triggers.on = bare.triggers.on;
  silence.triggers.after = bare.triggers.after;
  return {bare, silence};
}

void mutate_lie(NodeFault& lie, const CoreTraits& core, int replicas, Random& random) {
  Liar(lie, core, replicas, random).mutate();
}

}  // namespace ubft::fuzz
