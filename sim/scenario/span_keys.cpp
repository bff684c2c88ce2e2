// Reads and writes the keys that say when a fault starts and heals.
#include "sim/scenario/scenario_keys.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kMostMessages = 1'000'000'000'000;

void check_event(const TomlTable& table) {
  for (const std::string_view event : {"view", "k"}) {
    for (const std::string& key : table.keys()) {
      if (table.has(event) && key != event && key != "from") {
        table.refuse(key, fmt::format("`{}` does not go with `{}`: an event is a message, a view "
                                      "or a `k`",
                                      key, event));
      }
    }
  }
  // A core whose messages have no names skips the scenario.
  const CoreTraits& core = linked_design().traits();
  const std::string message = table.text("message").value_or("");
  if (!core.messages.empty() && !message.empty())
    table.at("message", [&] { core.require_message(message); });
}

void event_keys(Keys& keys, Trigger& trigger, int replicas) {
  keys.check(check_event);
  keys("from", trigger.from, as_replica(replicas));
  keys("message", trigger.message, as_text(), Keys::kQuietIfZero);
  keys("to", trigger.to, as_replica(replicas));
  keys.refuse_if(trigger.to && trigger.to == trigger.from, "to",
                 "a replica sends nothing to itself");
  if (trigger.is_message()) keys("count", trigger.count, as_integer(1, kMostMessages));
  keys("view", trigger.view, as_integer(1, UINT32_MAX));
  keys("k", trigger.k, as_word());
}

KeyFormat<Trigger> as_event(int replicas) {
  return {[=](const TomlTable& table, std::string_view key) -> std::optional<Trigger> {
            if (!table.has(key)) return {};
            if (!table.is_table(key) || table.table(key)->keys().empty()) {
              table.refuse(key, fmt::format("`{}` takes an event, such as {{ view = 1 }}, "
                                            "{{ k = 100 }} or {{ from = 0, count = 3 }}",
                                            key));
            }
            Trigger trigger;
            Keys::read(*table.table(key), [&](Keys& keys) { event_keys(keys, trigger, replicas); });
            return trigger;
          },
          [=](Trigger trigger) {
            return Keys::write_inline([&](Keys& keys) { event_keys(keys, trigger, replicas); });
          }};
}

}  // namespace

void span_keys(Keys& keys, Picoseconds& at, Picoseconds& until, Triggers& triggers,
               const ClusterOptions& cluster) {
  const Clock clock = cluster.profile.clock;
  keys("at", at, as_time(clock));
  keys("on", triggers.on, as_event(cluster.replicas));
  keys("after", triggers.after, as_time(clock), Keys::kQuietIfZero);
  keys.check([](const TomlTable& table) {
    if (table.has("after") && !table.has("on"))
      table.refuse("after", "`after` needs an event in `on`; for a plain time, use `at`");
  });
  keys("heal_on", triggers.heal_on, as_event(cluster.replicas));
  keys("heal_after", triggers.heal_after, as_time(clock));
  keys.refuse_if(triggers.heal_after == 0 && !triggers.heal_on, "heal_after",
                 "without `heal_on`, `heal_after` must be more than 0");
  keys("until", until, as_time(clock));
  keys.refuse_if(until <= at, "until", "`until` must be later than `at`");
  keys.refuse_if(until <= at + triggers.after, "until",
                 "`until` must be later than `at` plus `after`");
}

}  // namespace ubft
