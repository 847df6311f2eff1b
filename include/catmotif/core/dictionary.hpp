#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/checked.hpp>
#include <catmotif/core/hash.hpp>

namespace catmotif {

/// Gives byte strings small integer codes: 0, 1, 2 in order of first sight, and then the codes that `erase` freed.
class Dictionary {
public:
    using Code = std::uint32_t;
    static constexpr Code absent = std::numeric_limits<Code>::max();

    /// A name's hash. It depends on no dictionary, so another thread can work it out ahead. Names of up to seven
    /// bytes are their own keys, and are found without reading any text.
    struct Key {
        std::uint64_t bits = 0;
    };
    static constexpr std::size_t short_name = 7;

    [[nodiscard]] static Key key(std::string_view name) noexcept {
        if (name.size() > short_name) {
            return {detail::hash_bytes(name.data(), name.size()) | hashed};
        }
        std::uint64_t bits = std::uint64_t{name.size()} << 56U;
        for (std::size_t i = 0; i < name.size(); ++i) {
            bits |= std::uint64_t{static_cast<unsigned char>(name[i])} << (8 * i);
        }
        return {bits};
    }

    /// The same, sooner, for a name from whose start eight bytes are readable.
    [[nodiscard]] static Key padded_key(std::string_view name) noexcept {
        if (name.size() > short_name || std::endian::native != std::endian::little) {
            return key(name);
        }
        std::uint64_t bits = 0;
        std::memcpy(&bits, name.data(), sizeof bits);
        return {(bits & ((std::uint64_t{1} << (8 * name.size())) - 1)) | std::uint64_t{name.size()} << 56U};
    }

    /// The number of names held.
    [[nodiscard]] std::size_t size() const noexcept { return names_.size() - free_.size(); }
    /// One more than the highest code given so far.
    [[nodiscard]] std::size_t code_limit() const noexcept { return names_.size(); }
    /// The name of a code in use.
    [[nodiscard]] const std::string& operator[](Code code) const noexcept { return names_[code]; }
    /// The names by code; a freed code's is empty.
    [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

    /// The code of `name`, or `absent`.
    [[nodiscard]] Code find(std::string_view name) const noexcept { return find(name, key(name)); }
    [[nodiscard]] Code find(std::string_view name, Key hash) const noexcept { return slots_[place(name, hash)].code; }

    /// The code of `name`, which is added if new. Throws LimitError past 2³² − 1 names.
    Code add(std::string_view name) { return add(name, key(name)); }
    Code add(std::string_view name, Key hash) {
        const std::size_t at = place(name, hash);
        return slots_[at].code != absent ? slots_[at].code : insert(at, name, hash);
    }

    /// Forgets a code in use, and frees its name.
    void erase(Code code) {
        std::size_t hole = place(names_[code], key(names_[code]));
        free_.push_back(code);
        std::string().swap(names_[code]);
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t at = (hole + 1) & mask; slots_[at].code != absent; at = (at + 1) & mask) {
            if (((at - home(slots_[at].key)) & mask) >= ((at - hole) & mask)) {
                slots_[hole] = slots_[at];
                hole = at;
            }
        }
        slots_[hole] = Slot{};
    }

private:
    static constexpr std::uint64_t hashed = std::uint64_t{1} << 63U;

    struct Slot {
        Key key;
        Code code = absent;
    };

    [[nodiscard]] std::size_t home(Key hash) const noexcept { return (hash.bits * detail::golden_ratio) >> shift_; }

    [[nodiscard]] std::size_t place(std::string_view name, Key hash) const noexcept {
        for (std::size_t at = home(hash);; at = (at + 1) & (slots_.size() - 1)) {
            const Slot& slot = slots_[at];
            if (slot.code == absent ||
                (slot.key.bits == hash.bits && (hash.bits < hashed || names_[slot.code] == name))) {
                return at;
            }
        }
    }

    [[gnu::noinline]] Code insert(std::size_t at, std::string_view name, Key hash) {
        Code code = 0;
        if (free_.empty()) {
            code = detail::checked_cast<Code>(names_.size() + 1, "the number of names") - 1;
            names_.emplace_back(name);
        } else {
            code = free_.back();
            names_[code] = name;
            free_.pop_back();
        }
        slots_[at] = {hash, code};
        // Small tables stay an eighth full, since a collision costs a mispredicted branch.
        if (size() * (slots_.size() < 4096 ? 8 : 2) > slots_.size()) {
            --shift_;
            detail::double_table(slots_, [&](const Slot& slot) { return home(slot.key); });
        }
        return code;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(8);
    unsigned shift_ = 61;
    std::vector<std::string> names_;
    std::vector<Code> free_;
};

}  // namespace catmotif
