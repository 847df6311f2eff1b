#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catmotif/io/detail/part_text.hpp>
#include <catmotif/io/detail/read_records.hpp>
#include <catmotif/io/part.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/io/table_reader.hpp>

namespace catmotif {

namespace detail {

[[nodiscard]] inline std::shared_ptr<const FileList> open_files(const std::vector<std::filesystem::path>& paths,
                                                                const Part& part, const ReadOptions& options,
                                                                Purpose purpose) {
    if (part.index >= part.count) {
        throw ArgumentError("there is no part " + std::to_string(part.index) + " of " + std::to_string(part.count) +
                            "; number the parts from 0");
    }
    std::shared_ptr<const FileList> files;
    part.together([&] { files = std::make_shared<const FileList>(paths, options, purpose); });
    return files;
}

/// The plan as the note and the warnings should give it.
[[nodiscard]] inline ReadPlan plan_of_all(const FileList& files, const Part& part) {
    ReadPlan plan = files.plan();
    const bool cut = plan.format != Format::matrix_market && !plan.groups_lines();
    if (cut && files.count() < part.count && files.is_gzip(0)) {
        plan.warnings.push_back(plan.source + " is gzip, which cannot be cut, so one process holds all of its rows; " +
                                "unpack it, or give as many files as processes");
    }
    plan.source += files.count() == 1 ? "" : " and " + count_of(files.count() - 1, "more file");
    return plan;
}

/// The lines of a basket may stand anywhere, so each part reads all: once to count the baskets, and again for its own.
inline void collect_baskets(const FileList& files, const Part& part, const ReadOptions& options, RowCollector& rows) {
    NameStore ids;
    const auto read = [&](RowCollector& into, std::uint64_t first, std::uint64_t end) {
        const auto sieve = [&](CodedLines& batch) {
            std::vector<std::uint32_t> baskets;
            ids.add(batch.tags.baskets, baskets);
            batch.keep_if([&](std::size_t line) { return baskets[line] - first < end - first; });
        };
        for (std::size_t file = 0; file < files.count(); ++file) {
            OpenText text = files.open(file);
            into.read(text.blocks, text.plan, options, sieve);
        }
    };
    RowCollector none;
    read(none, 0, 0);
    read(rows, part.start(part.index, ids.size()), part.start(part.index + 1, ids.size()));
}

[[nodiscard]] inline Dataset read_market_part(const FileList& files, const Part& part, const ReadOptions& options) {
    ReadPlan plan = files.plan();
    plan.market.first_row = part.start(part.index, plan.market.rows);
    plan.market.end_row = part.start(part.index + 1, plan.market.rows);
    MarketReader entries(plan);
    part.together([&] {
        OpenText text = files.open(0);
        entries.read(text.blocks, options);
    });
    std::vector<std::uint32_t> used = part.gather(entries.used_columns());
    Dataset data;
    part.together([&] { data = described(std::move(entries).finish(std::move(used), options), plan); });
    return data;
}

/// Tells each part the items of all, so that they number them alike.
inline void share_items(RowCollector& rows, const Part& part) {
    ByteWriter out;
    NameList own = rows.names().list();
    sort_names(own, 1);
    for (std::size_t place = 0; place < own.size(); ++place) {
        out.text(own.name(place));
        out.number(own.group(place));
    }
    const std::vector<std::string> lists = part.exchange(out.take());
    RowCollector::Whole whole{.numbers = part.gather(rows.numbers())};
    for (std::size_t other = 0; other < lists.size(); ++other) {
        NameList names;
        for (ByteReader in(lists[other]); other != part.index && in.left() != 0;) {
            const std::string_view name = in.text();
            names.push_back(name, static_cast<std::uint32_t>(in.number()));
        }
        std::vector<std::uint32_t> codes;
        rows.names().add_loosely(names, codes, 0);
    }
    whole.first_row = part.sum(rows.rows(), part.index);
    whole.rows = part.sum(rows.rows());
    rows.set_whole(std::move(whole));
}

}  // namespace detail

/// Reads one part's rows of a file, or of files that follow each other. All parts call it together, and get
/// consecutive runs of the rows that `read_matrix` would give, with the same columns, note and warnings. If any meets
/// a fault, all throw the first, with its line in its file.
///
/// A part reads the first 1,000 lines of the first file and of its own, and its own bytes twice. A gzip file goes
/// whole to one part. Each part reads all of a Matrix Market file or of pairs with ids, whose rows may lie anywhere,
/// and keeps its own rows; for pairs it holds all ids meanwhile. If the first file has a header, all must have it.
[[nodiscard]] inline Dataset read_matrix_part(const std::vector<std::filesystem::path>& paths, const Part& part = {},
                                              const ReadOptions& options = {}) {
    const auto files = detail::open_files(paths, part, options, detail::Purpose::matrix);
    const ReadPlan plan = detail::plan_of_all(*files, part);
    if (plan.format == Format::matrix_market) {
        return detail::read_market_part(*files, part, options);
    }
    detail::RowCollector rows;
    if (plan.groups_lines() && part.count > 1) {
        part.together([&] { detail::collect_baskets(*files, part, options, rows); });
    } else {
        const detail::PartText own(*files, part);
        part.together(
            [&] { own.for_each([&](detail::OpenText& text) { rows.read(text.blocks, text.plan, options); }); });
    }
    if (part.count > 1) {
        detail::share_items(rows, part);
    }
    Dataset data;
    part.together([&] { data = std::move(rows).finish(plan, options); });
    const detail::ShortRows own = detail::count_short_rows(data.matrix.offsets());
    return detail::described(std::move(data), plan, {part.sum(own.empty), part.sum(own.single)});
}

/// Opens one part's rows of a table, cut as by `read_matrix_part`. All parts call it together. Each then reads alone:
/// its rows count from 0, lines have their numbers in their file, and `Part::together` shares a fault.
[[nodiscard]] inline TableReader open_table_part(const std::vector<std::filesystem::path>& paths, const Part& part = {},
                                                 const ReadOptions& options = {}) {
    const auto files = detail::open_files(paths, part, options, detail::Purpose::stream);
    const auto walk = [files, own = detail::PartText(*files, part)](auto visit) { own.for_each(visit); };
    return {detail::plan_of_all(*files, part), walk, options};
}

}  // namespace catmotif
