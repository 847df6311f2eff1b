#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <catmotif/io/itemset_writer.hpp>

#include "mining.hpp"

namespace catmotif::cli {
namespace {

constexpr std::size_t shown_results = 20;

/// One of the top results: as an object for --json, and as a row of the table for people.
struct ShownResult {
    const Names* names = nullptr;
    Summary object{};
    std::vector<std::string> cells{};

    void add(const std::string& field, std::span<const Item> items) {
        constexpr std::size_t most_cell_bytes = 100;
        std::vector<std::string> list;
        std::string cell;
        std::size_t left_out = 0;
        for (const Item item : items) {
            list.emplace_back((*names)[item]);
            if (cell.size() < most_cell_bytes) {
                cell += (list.size() == 1 ? "" : ", ") + list.back();
            } else {
                ++left_out;
            }
        }
        object.set(field, list);
        cells.push_back('{' + cell + (left_out == 0 ? "" : " and " + grouped(left_out) + " more") + '}');
    }

    template <class Number>
    void add(const std::string& field, Number value, const std::string& text) {
        object.set(field, value);
        cells.push_back(text);
    }
};

template <MiningResult Result>
void add_top_results(Summary& summary, const Results<Result>& top, const Names& names) {
    std::vector<Summary> objects;
    std::vector<std::vector<std::string>> table{result_fields<Result>()};
    for (const Result& result : top) {
        ShownResult shown{&names};
        shown.add(table.front().front(), detail::listed_items(result));
        if constexpr (std::same_as<Result, Rule>) {
            shown.add("head", std::array{result.head});
        }
        shown.add("count", result.count, grouped(result.count));
        shown.add("support", result.support(), percent(result.support()));
        if constexpr (std::same_as<Result, Rule>) {
            shown.add("confidence", result.confidence(), percent(result.confidence()));
            shown.add("lift", result.lift(), decimal(result.lift(), 2));
        }
        objects.push_back(shown.object);
        table.push_back(shown.cells);
    }
    summary.set("top", objects);
    if (!top.empty()) {
        summary.table(table);
    }
}

/// "12 closed itemsets in at least 5 of 100 rows".
std::string describe_results(const MiningJob& job, const Miner& miner, std::uint64_t count) {
    const std::string kind = std::array{"frequent", "closed", "maximal"}[static_cast<std::size_t>(job.options.kind)];
    const std::string rows = "in at least " + grouped(miner.min_count()) + " of " + counted(miner.total(), "row");
    if (!job.rules) {
        return counted(count, kind + " itemset") + ' ' + rows;
    }
    return counted(count, "rule") + " from " + kind + " itemsets " + rows + ", with a confidence of at least " +
           detail::brief(100 * job.options.confidence) + '%';
}

template <MiningResult Result>
Summary report_results(MiningJob& job, const MiningSource& source) {
    const Stopwatch computing;
    const Miner miner = source.make_miner();
    Survey<Result> survey;
    if (job.out) {
        RecordWriter& records = job.out.records(result_fields<Result>());
        survey.count = write_results<Result>(records, ListNames(records.format(), source.items), miner);
    } else {
        survey = miner.survey<Result>(shown_results);
    }
    const double seconds = computing.seconds();
    const bool estimated = !job.summary.empty() && !job.verify;

    Summary summary;
    summary.set("rows", miner.total()).set("min_count", miner.min_count());
    summary.set(job.rules ? "rules" : "itemsets", survey.count).set("estimated", estimated);
    summary.set("read_seconds", source.read_seconds).set("compute_seconds", seconds);
    summary.line(describe_results(job, miner, survey.count) + " (" + duration(seconds) + ')');
    if (!job.summary.empty()) {
        summary.line(estimated ? "All counts are estimates from the summary"
                               : "Each was recounted on the rows; those that the summary lacks are missing");
    }
    if (survey.count == 0) {
        const std::string threshold = job.options.min_count ? "--min-count" : "--support";
        summary.line("A lower " + threshold + (job.rules ? " or --confidence" : "") + " may find some");
    }
    if (!job.out) {
        if (survey.count > survey.top.size()) {
            summary.line(std::string("The top twenty by ") + (job.rules ? "confidence" : "count") +
                         "; --out FILE writes them all");
        }
        add_top_results(summary, survey.top, source.items);
    }
    return summary;
}

}  // namespace

Summary report_mining(MiningJob& job, const MiningSource& source) {
    try {
        return job.rules ? report_results<Rule>(job, source) : report_results<Itemset>(job, source);
    } catch (const TooManyResults& error) {
        const char* mend = error.limit() == ResultLimit::max_results ? ", or raise --max-results"
                           : error.limit() == ResultLimit::apriori   ? ", with --algorithm eclat"
                                                                     : "";
        throw LimitError(error.excess() + "; use --closed, --maximal, --max-length N or a higher --support" + mend);
    }
}

}  // namespace catmotif::cli
