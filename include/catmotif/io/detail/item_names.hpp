#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/core/pages.hpp>
#include <catmotif/core/parallel.hpp>
#include <catmotif/io/dataset.hpp>
#include <catmotif/io/detail/doubts.hpp>
#include <catmotif/io/detail/name_list.hpp>

namespace catmotif::detail {

/// The list to which `add(i, list)` has added a text for each i below `count`.
template <std::invocable<std::size_t, TextList&> Add>
[[nodiscard]] TextList make_texts(std::size_t count, std::size_t workers, const Add& add) {
    constexpr std::size_t block = 1U << 14U;
    // A few blocks at a time, which stay in a cache until they are joined.
    std::vector<TextList> pieces(std::min(divide_up(count, block), 4 * workers));
    TextList all;
    for (std::size_t first = 0; first < count; first = all.size()) {
        const std::size_t round = std::min(count - first, pieces.size() * block);
        parallel_blocks(round, block, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
            TextList piece = std::move(pieces[begin / block]);
            piece.clear();
            for (std::size_t i = begin; i < end; ++i) {
                add(first + i, piece);
            }
            pieces[begin / block] = std::move(piece);
        });
        for (const TextList& piece : std::span(pieces).first(divide_up(round, block))) {
            all.append(piece, static_cast<double>(all.size() + piece.size()) / static_cast<double>(count));
        }
    }
    return all;
}

/// The names of a matrix's columns, from the places of a list that hold them, in order.
class ItemNames {
public:
    ItemNames(const NameList& names, std::span<const std::uint32_t> places, std::size_t workers) noexcept
        : names_(&names), places_(places), workers_(workers) {}

    /// The items of baskets, which follow the `small` numbers.
    [[nodiscard]] Names after(std::vector<std::uint32_t> small) const {
        const auto count_if = [&](const auto& holds) {
            return static_cast<std::size_t>(std::ranges::partition_point(places_, holds) - places_.begin());
        };
        const std::size_t values = count_if([&](std::uint32_t place) { return names_->is_value(place); });
        const std::size_t narrow = count_if([&](std::uint32_t place) {
            return names_->is_value(place) && std::in_range<std::uint32_t>(names_->value(place));
        });
        const std::size_t first = small.size();
        resize_large(small, first + narrow, Team(workers_));
        std::vector<std::uint64_t> large(values - narrow);
        parallel_blocks(values, 1U << 15U, workers_, [&](std::size_t begin, std::size_t end, std::size_t) {
            for (std::size_t i = begin; i < end; ++i) {
                if (const std::uint64_t value = names_->value(visit(i)); i < narrow) {
                    small[first + i] = static_cast<std::uint32_t>(value);
                } else {
                    large[i - narrow] = value;
                }
            }
        });
        const auto add = [&](std::size_t i, TextList& texts) { texts.push_back(names_->text(visit(values + i))); };
        return {std::move(small), std::move(large), make_texts(places_.size() - values, workers_, add)};
    }

    /// Gives `data` the items of a table, `attribute=value`, and any warning of attributes that look like ids.
    void name_values(const ReadPlan& plan, Dataset& data) const {
        data.item_attributes.resize(places_.size());
        const auto add = [&](std::size_t i, TextList& texts) {
            const std::uint32_t place = visit(i);
            const std::string& attribute =
                plan.columns[plan.attribute_columns[data.item_attributes[i] = names_->group(place)]];
            names_->is_value(place) ? texts.push_back({attribute, "=", names_->name(place)})
                                    : texts.push_back({attribute, "=", names_->text(place)});
        };
        data.items = Names({}, {}, make_texts(places_.size(), workers_, add));
        std::vector<std::size_t> distinct(plan.attribute_columns.size());
        for (const std::uint32_t attribute : data.item_attributes) {
            ++distinct[attribute];
        }
        add_doubt(data.warnings, doubt_distinct(plan, distinct, data.all_rows));
    }

    [[nodiscard]] std::string doubt_case() const {
        CaseDoubt cases;
        for (std::size_t i = 0; i < std::min(places_.size(), CaseDoubt::most_compared); ++i) {
            if (const std::uint32_t place = visit(i); !names_->is_value(place)) {
                cases.add(names_->text(place), names_->group(place));
            }
        }
        return cases.doubt();
    }

    /// A warning if each column of a table, or the items' column of pairs, has its own name as a value.
    [[nodiscard]] std::string doubt_joined(const ReadPlan& plan) const {
        if (plan.format != Format::delimited || plan.header.empty() || plan.layout() == Layout::baskets) {
            return {};
        }
        const std::span<const std::uint32_t> columns =
            plan.item_column ? std::span(&*plan.item_column, 1) : plan.attribute_columns;
        for (std::uint32_t group = 0; group < columns.size(); ++group) {
            const std::string& wanted = plan.columns[columns[group]];
            const auto found = std::ranges::partition_point(places_, [&](std::uint32_t place) {
                return names_->group(place) != group ? names_->group(place) < group
                                                     : natural_less(names_->name(place), wanted);
            });
            if (found == places_.end() || names_->is_value(*found) || names_->group(*found) != group ||
                names_->text(*found) != wanted) {
                return {};
            }
        }
        return "the header's names stand among the values too, as where files were joined; remove each later copy of "
               "the header";
    }

private:
    /// The place of a name, for those who go on to the next.
    [[nodiscard]] CATMOTIF_KERNEL std::uint32_t visit(std::size_t i) const noexcept {
        names_->prefetch(&places_[i], places_.data() + places_.size());
        return places_[i];
    }

    const NameList* names_;
    std::span<const std::uint32_t> places_;
    std::size_t workers_;
};

}  // namespace catmotif::detail
