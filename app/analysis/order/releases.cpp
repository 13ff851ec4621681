#include "app/analysis/order/releases.hpp"

#include <algorithm>
#include <deque>

namespace gridscope {

void Acquired::add(const ChannelPrefix& prefix) {
  const auto known = std::ranges::find(prefixes, prefix.channel, &ChannelPrefix::channel);
  if (known == prefixes.end()) return prefixes.push_back(prefix);
  known->length = std::max(known->length, prefix.length);
}

void Acquired::add(const Acquired& other) {
  for (const ChannelPrefix& prefix : other.prefixes) add(prefix);
}

void Releases::raise(Rises& rises, std::uint32_t position, std::uint32_t value) {
  if (rises.empty() || rises.back().value < value) rises.push_back({position, value});
}

std::uint32_t Releases::value_within(const Rises& rises, std::uint32_t length) {
  const auto after = std::ranges::lower_bound(rises, length, {}, &Rise::position);
  return after == rises.begin() ? 0 : std::prev(after)->value;
}

void Releases::inherit(std::uint32_t channel, const Acquired& acquired) {
  Channel& own = channels_[channel];
  for (const auto& [other, length] : acquired.prefixes) {
    if (other != channel) raise(own.channels[other], own.length, length);
  }
  ++own.length;
}

void Releases::publish(const ChannelKey& key, Count block, const Release& release) {
  if (release.empty()) return;
  const auto [number, is_new] = numbers_.try_emplace(key, channels_.size());
  Channel& channel = is_new ? channels_.emplace_back() : channels_[number->second];
  raise(channel.blocks[block], channel.length, release.block_time);
  for (const auto& [thread, time] : release.threads) raise(channel.threads[thread], channel.length, time);
  inherit(number->second, release.acquired);
}

void Releases::acquire(const ChannelKey& key, Acquired& acquired) {
  const auto number = numbers_.find(key);
  if (number == numbers_.end()) return;
  // A long list moves into a channel of its own, so that it need not be copied again and again.
  constexpr std::size_t longest_list = 16;
  if (acquired.prefixes.size() >= longest_list) {
    const auto folded = static_cast<std::uint32_t>(channels_.size());
    channels_.emplace_back();
    inherit(folded, acquired);
    acquired.prefixes = {{folded, 1}};
  }
  acquired.add(ChannelPrefix{number->second, channels_[number->second].length});
}

bool Releases::covers_directly(const ChannelPrefix& prefix, Count thread, BlockTime time) const {
  const auto is_after = [&](const std::unordered_map<Count, Rises>& all, Count key) {
    const auto found = all.find(key);
    return found != all.end() && value_within(found->second, prefix.length) > time;
  };
  const Channel& channel = channels_[prefix.channel];
  return is_after(channel.blocks, thread / block_size_) || is_after(channel.threads, thread);
}

bool Releases::covers(const Acquired& acquired, Count thread, BlockTime time) const {
  const auto is_direct = [&](const ChannelPrefix& prefix) { return covers_directly(prefix, thread, time); };
  if (acquired.prefixes.empty() || std::ranges::any_of(acquired.prefixes, is_direct)) return !acquired.prefixes.empty();
  std::unordered_map<Count, std::uint32_t> searched;
  for (std::deque pending(acquired.prefixes.begin(), acquired.prefixes.end()); !pending.empty(); pending.pop_front()) {
    for (const auto& [other, rises] : channels_[pending.front().channel].channels) {
      const ChannelPrefix inherited{static_cast<std::uint32_t>(other), value_within(rises, pending.front().length)};
      if (inherited.length <= searched[other]) continue;
      if (is_direct(inherited)) return true;
      searched[other] = inherited.length;
      pending.push_back(inherited);
    }
  }
  return false;
}

}  // namespace gridscope
