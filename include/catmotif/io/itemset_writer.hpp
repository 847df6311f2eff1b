#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/io/record_writer.hpp>
#include <catmotif/mining/miner.hpp>

namespace catmotif {

/// The fields of a file of itemsets or of rules.
template <MiningResult Result>
[[nodiscard]] std::vector<std::string> result_fields() {
    if constexpr (std::same_as<Result, Rule>) {
        return {"body", "head", "count", "support", "confidence", "lift"};
    } else {
        return {"items", "count", "support"};
    }
}

/// Appends one record. `names` has a name for each column that was mined.
inline void write_result(RecordBuffer& out, const ListNames& names, const Itemset& itemset) {
    out.list(names, itemset.items).integer(itemset.count).number(itemset.support());
}

inline void write_result(RecordBuffer& out, const ListNames& names, const Rule& rule) {
    out.list(names, rule.body).list(names, std::array{rule.head}).integer(rule.count);
    out.number(rule.support()).number(rule.confidence()).number(rule.lift());
}

/// Writes all of a miner's itemsets or rules to a writer of their `result_fields`, and returns their number. Each
/// worker formats what it finds. Throws TooManyResults before the first record, or IoError.
template <MiningResult Result>
std::uint64_t write_results(RecordWriter& out, const ListNames& names, const Miner& miner) {
    struct alignas(64) Own {
        RecordBuffer records;
    };
    std::vector<Own> buffers(worker_count(miner.options().threads), {out.buffer()});
    detail::Spares<std::string> spares;
    std::uint64_t written = 0;
    miner.for_each_batch<Result>([&](const Results<Result>& batch, std::size_t worker) -> Delivery {
        RecordBuffer& records = buffers[worker].records;
        records.clear();
        for (const Result& result : batch) {
            write_result(records, names, result);
        }
        return [&, text = spares.copy_of(records.view()), size = batch.size()] {
            out.append(*text);
            written += size;
        };
    });
    return written;
}

}  // namespace catmotif
