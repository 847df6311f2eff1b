#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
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

/// The names of a matrix's columns, from a list that `sort_names` has left.
class ItemNames {
public:
    ItemNames(const NameList& names, std::size_t workers) noexcept : names_(&names), workers_(workers) {}

    /// The items of baskets, which follow the `small` numbers.
    [[nodiscard]] Names after(std::vector<std::uint32_t> small) const {
        const std::size_t values = first_that(0, names_->size(), [&](std::size_t i) { return !names_->is_value(i); });
        const std::size_t narrow =
            first_that(0, values, [&](std::size_t i) { return !std::in_range<std::uint32_t>(names_->value(i)); });
        const Team team(workers_);
        const std::size_t first = small.size();
        resize_large(small, first + narrow, team);
        team.for_each(narrow, [&](std::size_t i) { small[first + i] = static_cast<std::uint32_t>(names_->value(i)); });
        std::vector<std::uint64_t> large = large_vector<std::uint64_t>(values - narrow, team);
        team.for_each(large.size(), [&](std::size_t i) { large[i] = names_->value(narrow + i); });
        const auto add = [&](std::size_t i, TextList& texts) { texts.push_back(next_text(values + i)); };
        return {std::move(small), std::move(large), make_texts(names_->size() - values, workers_, add)};
    }

    /// Gives `data` the items of a table, `attribute=value`, and any warning of attributes that look like ids.
    void name_values(const ReadPlan& plan, Dataset& data) const {
        data.item_attributes.resize(names_->size());
        const auto add = [&](std::size_t i, TextList& texts) {
            const std::string& attribute =
                plan.columns[plan.attribute_columns[data.item_attributes[i] = names_->group(i)]];
            names_->is_value(i) ? texts.push_back({attribute, "=", names_->name(i)})
                                : texts.push_back({attribute, "=", next_text(i)});
        };
        data.items = Names({}, {}, make_texts(names_->size(), workers_, add));
        std::vector<std::size_t> distinct(plan.attribute_columns.size());
        for (const std::uint32_t attribute : data.item_attributes) {
            ++distinct[attribute];
        }
        for (std::size_t attribute = 0; attribute < distinct.size(); ++attribute) {
            if (distinct[attribute] == 0) {
                data.empty_attributes.push_back(plan.columns[plan.attribute_columns[attribute]]);
            }
        }
        add_doubt(data.warnings, doubt_distinct(plan, distinct, data.all_rows));
    }

    [[nodiscard]] std::string doubt_case() const {
        CaseDoubt cases;
        for (std::size_t i = 0; i < std::min(names_->size(), CaseDoubt::most_compared); ++i) {
            if (!names_->is_value(i)) {
                cases.add(next_text(i), names_->group(i));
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
            const std::size_t found = first_that(0, names_->size(), [&](std::size_t i) {
                return names_->group(i) != group ? names_->group(i) > group : !natural_less(names_->name(i), wanted);
            });
            if (found == names_->size() || names_->is_value(found) || names_->group(found) != group ||
                names_->text(found) != wanted) {
                return {};
            }
        }
        return "the header's names stand among the values too, as where files were joined; remove each later copy of "
               "the header";
    }

private:
    /// For those who go on to the next.
    [[nodiscard]] CATMOTIF_KERNEL std::string_view next_text(std::size_t i) const noexcept {
        names_->prefetch_text(std::min(i + NameList::lookahead, names_->size() - 1));
        return names_->text(i);
    }

    const NameList* names_;
    std::size_t workers_;
};

}  // namespace catmotif::detail
