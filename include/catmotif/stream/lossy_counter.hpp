#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <catmotif/core/model_file.hpp>
#include <catmotif/stream/detail/lossy_rule.hpp>

namespace catmotif {

/// A key that `LossyCounter::to_bytes` can store.
template <class Key>
concept StorableKey = std::integral<Key> || std::same_as<Key, std::string>;

/// Counts the keys of an endless stream in bounded memory (lossy counting; Manku and Motwani).
///
/// After n keys, with w = ⌈1/ε⌉, and after any number of merges:
/// - `lower_bound` is at most εn below the true count;
/// - `frequent(s)`, for s ≥ ε, has every key seen more than sn times, and none seen fewer than (s − ε)n times;
/// - `size()` is at most w(1 + ln⌈n/w⌉).
template <std::copy_constructible Key, class Hash = std::hash<Key>, class Equal = std::equal_to<>>
class LossyCounter {
public:
    /// A key whose true count is from `count` to `max_count`.
    struct Item {
        Key key;
        Weight count = 0;
        Weight max_count = 0;
    };

    /// An `epsilon` of 0 keeps every count. Throws ArgumentError unless it is in [0, 1].
    explicit LossyCounter(double epsilon = 0.001, const Hash& hash = {}, const Equal& equal = {})
        : epsilon_(epsilon), rule_(epsilon), entries_(0, hash, equal) {}

    /// Counts `copies` of a key, in amortized constant time. Throws LimitError past a total of 2⁶⁴ − 1.
    void add(const Key& key, Weight copies = 1) {
        if (copies == 0) {
            return;
        }
        const Weight total = detail::checked_add(total_, copies, "the number of keys counted");
        entries_.try_emplace(key, Entry{0, slack_}).first->second.count += copies;
        advance(total);
    }

    /// Adds the counts of `other`. Throws ArgumentError if its epsilon differs, or LimitError as `add` does.
    void merge(const LossyCounter& other) {
        if (epsilon_ != other.epsilon_) {
            throw ArgumentError("only counters of equal epsilon can merge, not " + detail::to_text(epsilon_) + " and " +
                                detail::to_text(other.epsilon_));
        }
        const Weight total = detail::checked_add(total_, other.total_, "the number of keys counted");
        for (auto& [key, entry] : entries_) {
            entry.slack += other.entries_.contains(key) ? 0 : other.slack_;
        }
        for (const auto& [key, theirs] : other.entries_) {
            const auto [place, is_new] = entries_.try_emplace(key, Entry{0, slack_});
            place->second = {place->second.count + theirs.count, place->second.slack + theirs.slack};
        }
        advance(total);
    }

    [[nodiscard]] double epsilon() const noexcept { return epsilon_; }
    /// The number of keys counted, with repeats.
    [[nodiscard]] Weight total() const noexcept { return total_; }
    /// The number of keys held.
    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

    [[nodiscard]] Weight lower_bound(const Key& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? 0 : found->second.count;
    }
    [[nodiscard]] Weight upper_bound(const Key& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? slack_ : found->second.count + found->second.slack;
    }

    /// The keys whose count reaches (support − ε) × total, commonest first, and on a tie in their own order if they
    /// have one. Throws ArgumentError unless `support` is in [0, 1].
    [[nodiscard]] std::vector<Item> frequent(double support) const {
        const Weight least = rule_.reported_share(Fraction(support, "support")).ceil_of(total_);
        std::vector<Item> items;
        for (const auto& [key, entry] : entries_) {
            if (entry.count >= least) {
                items.push_back({key, entry.count, entry.count + entry.slack});
            }
        }
        std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) {
            if constexpr (std::totally_ordered<Key>) {
                if (a.count == b.count) {
                    return a.key < b.key;
                }
            }
            return a.count > b.count;
        });
        return items;
    }

    /// The counter in the format of a model file.
    [[nodiscard]] std::string to_bytes() const requires StorableKey<Key> {
        detail::ModelWriter model(ModelKind::counter);
        detail::ByteWriter& out = model.section(tag);
        out.real(epsilon_);
        out.number(total_);
        out.number(size());
        for (const Item& item : frequent(0)) {
            if constexpr (std::integral<Key>) {
                out.number(static_cast<std::uint64_t>(item.key));
            } else {
                out.text(item.key);
            }
            out.number(item.count);
            out.number(item.max_count - item.count);
        }
        return model.finish();
    }

    /// Throws ModelError if `bytes` are damaged, or hold another type of key.
    [[nodiscard]] static LossyCounter from_bytes(std::string_view bytes) requires StorableKey<Key> {
        detail::ModelReader model(bytes, ModelKind::counter);
        std::optional<detail::ByteReader> in = model.find(tag);
        if (!in) {
            throw ModelError("the counter was saved with another type of key; load it with that type");
        }
        const double epsilon = in->real();
        detail::ByteReader::require(epsilon >= 0 && epsilon <= 1, "its epsilon is out of range");
        LossyCounter counter(epsilon);
        counter.advance(in->number());
        Weight unclaimed = counter.total_;
        for (std::size_t left = in->count(3); left != 0; --left) {
            Key key = read_key(*in);
            const Entry entry{in->number(unclaimed), in->number()};
            unclaimed -= entry.count;
            detail::ByteReader::require(counter.rule_.allows(entry.count, entry.slack, counter.total_) &&
                                            counter.entries_.emplace(std::move(key), entry).second,
                                        "a count is impossible");
        }
        in->finish();
        model.finish();
        return counter;
    }

private:
    struct Entry {
        Weight count = 0;
        Weight slack = 0;
    };

    static constexpr std::string_view tag = std::integral<Key> ? "CNUM" : "CTXT";

    static Key read_key(detail::ByteReader& in) {
        if constexpr (std::integral<Key>) {
            const std::uint64_t bits = in.number();
            detail::ByteReader::require(static_cast<std::uint64_t>(static_cast<Key>(bits)) == bits,
                                        "a key is too large for its type");
            return static_cast<Key>(bits);
        } else {
            return Key(in.text());
        }
    }

    /// Every entry outlasts the slack that it was last pruned at, so only a new slack can delete any.
    void advance(Weight total) {
        total_ = total;
        if (total - slack_ * rule_.width() >= rule_.width()) {
            slack_ = rule_.slack(total);
            std::erase_if(entries_, [&](const auto& pair) {
                return detail::LossyRule::prunes(pair.second.count, pair.second.slack, slack_);
            });
        }
    }

    double epsilon_;
    detail::LossyRule rule_;
    Weight total_ = 0;
    Weight slack_ = 0;
    std::unordered_map<Key, Entry, Hash, Equal> entries_;
};

}  // namespace catmotif
