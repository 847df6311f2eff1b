#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <unordered_set>
#include <utility>
#include <vector>

#include <catmotif/io/detail/name_list.hpp>
#include <catmotif/io/detail/name_table.hpp>

namespace catmotif::detail {

/// Numbers names in order of first sight, as a NameTable does, but holds all those of a file: it takes less memory,
/// and asks for that of many names at once.
class NameStore {
public:
    [[nodiscard]] std::size_t size() const noexcept { return list_.size(); }
    [[nodiscard]] const NameList& list() const noexcept { return list_; }

    /// Appends the code of each name to `codes`.
    void add(const NameList& names, std::vector<std::uint32_t>& codes) {
        codes.resize(codes.size() + names.size());
        std::uint32_t* const out = codes.data() + (codes.size() - names.size());
        // Each name passes four stages, some way apart, and each stage asks memory for what the next one reads.
        constexpr std::size_t gap = NameList::lookahead / 2;
        std::array<std::uint64_t, 4 * gap> hashes{};
        std::array<std::uint32_t, 4 * gap> likely{};
        for (std::size_t step = 0; step < names.size() + 3 * gap; ++step) {
            if (step < names.size()) {
                __builtin_prefetch(&slots_[(hashes[step % hashes.size()] = names.hash(step)) & mask()]);
            }
            if (const std::size_t i = step - gap; i < names.size()) {
                const std::uint64_t hash = hashes[i % hashes.size()];
                if (const std::uint32_t code = likely[i % likely.size()] = code_at(candidate(hash, hash));
                    code != NameTable::absent) {
                    list_.prefetch_entry(code);
                }
            }
            if (const std::size_t i = step - 2 * gap;
                i < names.size() && likely[i % likely.size()] != NameTable::absent) {
                list_.prefetch_text(likely[i % likely.size()]);
            }
            if (const std::size_t i = step - 3 * gap; i < names.size()) {
                const std::uint32_t code = likely[i % likely.size()];
                out[i] = code != NameTable::absent && list_.same(code, names, i)
                             ? code
                             : add(names, i, hashes[i % hashes.size()]);
            }
        }
    }

    /// The same, but a name may get several codes: names are only copied, until a sample of them shows that a good
    /// share recur. `share` is as in `reserve_for`.
    void add_loosely(const NameList& names, std::vector<std::uint32_t>& codes, double share) {
        constexpr std::size_t fewest = 32;
        if (size() != first_indexed_ || (repeats_ >= fewest && 3 * repeats_ > sample_.size())) {
            add(names, codes);
            return;
        }
        // Those picked by hash show many names that recur a little, and those by place a few that recur a lot.
        constexpr std::size_t one_in = 512;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (const std::uint64_t hash = names.hash(i); hash % one_in == 0 || (size() + i) % one_in == 0) {
                repeats_ += sample_.insert(hash).second ? 0U : 1U;
            }
        }
        check_room(names.size());
        codes.resize(codes.size() + names.size());
        std::iota(codes.end() - static_cast<std::ptrdiff_t>(names.size()), codes.end(),
                  static_cast<std::uint32_t>(size()));
        list_.append(names, share);
        first_indexed_ = size();
    }

    /// The names by code. Frees the index.
    [[nodiscard]] NameList release() && { return std::exchange(*this, {}).list_; }

private:
    [[nodiscard]] std::size_t mask() const noexcept { return slots_.size() - 1; }

    /// The bits of a slot that its number does not need hold more of the hash, so few probes read an entry.
    [[nodiscard]] std::uint32_t tag_of(std::uint64_t hash) const noexcept {
        return static_cast<std::uint32_t>(hash >> 32U & ~mask());
    }
    [[nodiscard]] std::uint32_t slot_of(std::size_t code, std::uint64_t hash) const noexcept {
        return tag_of(hash) | static_cast<std::uint32_t>(code - first_indexed_ + 1);
    }
    [[nodiscard]] std::uint32_t code_at(std::size_t at) const noexcept {
        return slots_[at] == 0 ? NameTable::absent
                               : static_cast<std::uint32_t>((slots_[at] & mask()) + first_indexed_ - 1);
    }

    /// The first slot from `from` on that is empty, or may hold a name of this hash.
    [[nodiscard]] std::size_t candidate(std::size_t from, std::uint64_t hash) const noexcept {
        while (slots_[from & mask()] != 0 && (slots_[from & mask()] & ~mask()) != tag_of(hash)) {
            ++from;
        }
        return from & mask();
    }

    void check_room(std::size_t more) const {
        if (size() + more > NameTable::code_limit) {
            refuse_count("the number of names", NameTable::code_limit);
        }
    }

    std::uint32_t add(const NameList& names, std::size_t i, std::uint64_t hash) {
        std::size_t at = candidate(hash, hash);
        for (; slots_[at] != 0; at = candidate(at + 1, hash)) {
            if (list_.same(code_at(at), names, i)) {
                return code_at(at);
            }
        }
        check_room(1);
        slots_[at] = slot_of(size(), hash);
        list_.push_back(names, i);
        if ((size() - first_indexed_) * 4 > slots_.size() * 3) {
            grow();
        }
        return static_cast<std::uint32_t>(size() - 1);
    }

    void grow() {
        const std::size_t count = 2 * std::exchange(slots_, {}).size();
        slots_.resize(count);
        std::array<std::uint64_t, NameList::lookahead> hashes{};
        for (std::size_t code = first_indexed_; code < size() + hashes.size(); ++code) {
            std::uint64_t& hash = hashes[code % hashes.size()];
            if (code >= first_indexed_ + hashes.size()) {
                std::size_t at = hash & mask();
                while (slots_[at] != 0) {
                    at = (at + 1) & mask();
                }
                slots_[at] = slot_of(code - hashes.size(), hash);
            }
            if (code < size()) {
                __builtin_prefetch(&slots_[(hash = list_.hash(code)) & mask()]);
            }
        }
    }

    NameList list_;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
    std::size_t first_indexed_ = 0;
    std::unordered_set<std::uint64_t> sample_;
    std::size_t repeats_ = 0;
};

}  // namespace catmotif::detail
