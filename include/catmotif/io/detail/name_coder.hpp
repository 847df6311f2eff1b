#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <catmotif/io/detail/name_list.hpp>
#include <catmotif/io/detail/name_table.hpp>

namespace catmotif::detail {

/// Marks a code as that of a name. One without it is an item's own small number, or a column of a one-hot table.
inline constexpr std::uint32_t named_code = NameTable::code_limit;
/// Marks a name's code, too, as good for one block only.
inline constexpr std::uint32_t passing_code = named_code / 2;

/// The names to which a worker gave codes in one block, in the order of those codes.
struct NewNames {
    NameList kept{};  ///< Their codes go on from those of the worker's earlier blocks.
    NameList passing{};
};

/// Gives one worker's codes to names, each in one of some groups. It remembers only what it can find again without
/// waiting for memory; any other name gets a passing code each time. Eight bytes must be readable from a name's start.
class NameCoder {
public:
    /// Starts a block, whose new names go to `out`.
    void start(std::size_t groups, NewNames& out) {
        misses_.resize(groups);
        out_ = &out;
        out.kept.clear();
        out.passing.clear();
    }

    /// For the value of a table's attribute.
    CATMOTIF_KERNEL std::uint32_t code_value(std::string_view value, std::uint32_t group) {
        std::uint32_t* plane = value.size() == 1 ? letter_planes_[static_cast<unsigned char>(value[0])] : nullptr;
        if (plane == nullptr && (value.size() == 1 || misses_.size() > most_narrow)) {
            plane = plane_of(value);
        }
        if (plane == nullptr) {
            return code(value, group);
        }
        return plane[group] != 0 ? plane[group] : plane[group] = keep(value, group);
    }

    CATMOTIF_KERNEL std::uint32_t code(std::string_view name, std::uint32_t group) {
        // Where name after name is new, as ids are, only a few are looked up, to see whether that still holds.
        std::uint16_t& misses = misses_[group];
        if (misses >= long_run && ++misses % trial != 0) {
            return pass(name, group);
        }
        const std::uint32_t known = names_.find(name, Dictionary::padded_key(name), group);
        if (known == NameTable::absent) {
            misses = misses < long_run ? misses + 1 : long_run;
            return names_.size() < most_names ? add(name, group) : pass(name, group);
        }
        misses = 0;
        return codes_[known];
    }

private:
    static constexpr std::size_t most_names = 1U << 16U;
    static constexpr std::size_t most_narrow = 256;
    static constexpr std::size_t most_planes = 256;
    static constexpr std::size_t most_plane_codes = std::size_t{12} << 20U;
    static constexpr std::uint16_t long_run = 256;
    static constexpr std::uint16_t trial = 64;

    [[gnu::noinline]] std::uint32_t keep(std::string_view name, std::uint32_t group) {
        out_->kept.push_back(name, group);
        return named_code | kept_++;
    }
    [[gnu::noinline]] std::uint32_t pass(std::string_view name, std::uint32_t group) {
        out_->passing.push_back(name, group);
        return named_code | passing_code | static_cast<std::uint32_t>(out_->passing.size() - 1);
    }
    [[gnu::noinline]] std::uint32_t add(std::string_view name, std::uint32_t group) {
        names_.add(name, group);
        return codes_.emplace_back(keep(name, group));
    }

    /// A value's code in each group, or 0, which a row reads in order however wide it is. Only the first few have one.
    CATMOTIF_KERNEL std::uint32_t* plane_of(std::string_view value) {
        const std::uint32_t known = plane_values_.find(value, Dictionary::padded_key(value), 0);
        if (known != NameTable::absent) {
            return planes_[known].data();
        }
        return planes_.size() < most_planes && planes_.size() * misses_.size() < most_plane_codes ? add_plane(value)
                                                                                                  : nullptr;
    }
    [[gnu::noinline]] std::uint32_t* add_plane(std::string_view value) {
        plane_values_.add(value);
        std::uint32_t* const plane = planes_.emplace_back(misses_.size()).data();
        return value.size() == 1 ? letter_planes_[static_cast<unsigned char>(value[0])] = plane : plane;
    }

    NewNames* out_ = nullptr;
    std::uint32_t kept_ = 0;
    NameTable names_;
    std::vector<std::uint32_t> codes_;
    std::vector<std::uint16_t> misses_;  // By group, the look-ups that have failed in a row.
    NameTable plane_values_;
    std::vector<std::vector<std::uint32_t>> planes_;
    std::array<std::uint32_t*, 256> letter_planes_{};
};

}  // namespace catmotif::detail
