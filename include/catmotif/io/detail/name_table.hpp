#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/dictionary.hpp>
#include <catmotif/io/detail/byte_masks.hpp>
#include <catmotif/io/names.hpp>

namespace catmotif::detail {

/// Numbers pairs of a group and a name in order of first sight. Unlike a Dictionary it never forgets, so it can pack
/// its names, and one table serves a million attributes.
class NameTable {
public:
    static constexpr std::uint32_t absent = Dictionary::absent;
    /// Codes stay below this, which leaves a bit for their users.
    static constexpr std::uint32_t code_limit = std::uint32_t{1} << 31U;

    [[nodiscard]] std::size_t size() const noexcept { return names_.size(); }
    [[nodiscard]] std::string_view name(std::size_t code) const noexcept { return names_[code]; }

    [[nodiscard]] std::uint32_t find(std::string_view name, std::uint32_t group = 0) const noexcept {
        return find(name, Dictionary::key(name), group);
    }
    [[nodiscard]] CATMOTIF_KERNEL std::uint32_t find(std::string_view name, Dictionary::Key key,
                                                     std::uint32_t group) const noexcept {
        return slots_[place(name, key, group)].code;
    }
    std::uint32_t add(std::string_view name, std::uint32_t group = 0) {
        const Dictionary::Key key = Dictionary::key(name);
        const std::size_t at = place(name, key, group);
        return slots_[at].code != absent ? slots_[at].code : insert(at, name, key, group);
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t group = 0;
        std::uint32_t code = absent;
    };

    [[nodiscard]] std::size_t home(std::uint64_t key, std::uint32_t group) const noexcept {
        return fold(key, std::uint64_t{group} << 32U) * golden_ratio >> shift_;
    }

    /// For names of eight bytes or more.
    [[nodiscard]] static bool same_text(std::string_view a, std::string_view b) noexcept {
        if (a.size() != b.size()) {
            return false;
        }
        std::uint64_t difference = load_word(a.data() + a.size() - 8) ^ load_word(b.data() + a.size() - 8);
        for (std::size_t at = 0; at + 8 < a.size(); at += 8) {
            difference |= load_word(a.data() + at) ^ load_word(b.data() + at);
        }
        return difference == 0;
    }

    [[nodiscard]] CATMOTIF_KERNEL std::size_t place(std::string_view name, Dictionary::Key key,
                                                    std::uint32_t group) const noexcept {
        for (std::size_t at = home(key.bits, group);; at = (at + 1) & (slots_.size() - 1)) {
            const Slot& slot = slots_[at];
            if ((slot.key == key.bits && slot.group == group &&
                 (name.size() <= Dictionary::short_name || same_text(name, names_[slot.code]))) ||
                slot.code == absent) {
                return at;
            }
        }
    }

    [[gnu::noinline]] std::uint32_t insert(std::size_t at, std::string_view name, Dictionary::Key key,
                                           std::uint32_t group) {
        if (size() == code_limit) {
            refuse_count("the number of names", code_limit);
        }
        const auto code = static_cast<std::uint32_t>(size());
        names_.push_back(name);
        slots_[at] = {key.bits, group, code};
        // While it fits in a cache, a sparse table is worth more than its memory: a collision is a wrong branch.
        if (slots_.size() < 16384 ? size() * 16 > slots_.size() : size() * 3 > slots_.size() * 2) {
            --shift_;
            double_table(slots_, [&](const Slot& slot) { return home(slot.key, slot.group); });
        }
        return code;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    unsigned shift_ = 60;
    TextList names_;
};

/// Gives each repeat of a name a number of its own: `size`, `size.2`.
inline void make_distinct(std::vector<std::string>& names) {
    NameTable seen;
    std::vector<std::size_t> uses;
    for (std::string& name : names) {
        for (std::uint32_t code = seen.add(name); code < uses.size(); code = seen.add(name)) {
            name += '.' + std::to_string(++uses[code]);
        }
        uses.push_back(1);
    }
}

}  // namespace catmotif::detail
