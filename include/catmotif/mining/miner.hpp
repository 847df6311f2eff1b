#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/parallel.hpp>
#include <catmotif/matrix/binary_matrix.hpp>
#include <catmotif/mining/apriori.hpp>
#include <catmotif/mining/itemset_counter.hpp>
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/listing.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/results.hpp>
#include <catmotif/mining/search.hpp>
#include <catmotif/mining/spares.hpp>
#include <catmotif/mining/surveyor.hpp>

namespace catmotif {

/// Mines itemsets and rules exactly. It reads the matrix once, as it is made, and then answers any number of calls,
/// each for `Itemset` or for `Rule`. The order of results depends on the rows and the kind alone.
class Miner {
public:
    /// Throws ArgumentError for options out of range, and LimitError if the weights add up to more than 64 bits hold.
    template <BinaryMatrix Matrix>
    Miner(const Matrix& matrix, MiningOptions options) : options_(std::move(options)) {
        start(detail::rank_rows(matrix, options_));
    }

    /// Gives what mining the rows would, from their itemsets: every frequent one up to `options.deciding_length()`,
    /// with its count, in any order. Infrequent ones are ignored. `total` is the weight of the rows.
    Miner(const Itemsets& frequent, Weight total, MiningOptions options)
        : options_(std::move(options)),
          source_(
              std::make_shared<detail::ItemsetTree>(detail::build_tree(frequent, total, options_.least_count(total)))) {
    }

    /// The same, from itemsets that are already in a tree.
    Miner(detail::ItemsetTree tree, MiningOptions options)
        : options_(std::move(options)), source_(std::make_shared<detail::ItemsetTree>(std::move(tree))) {}

    /// From now on, recounts each result on `rows` and drops it unless mining `rows` would give it too. This is for a
    /// miner of a summary, such as a decomposition's patterns, whose own counts are estimates.
    template <BinaryMatrix Matrix>
    Miner& verify_on(const Matrix& rows) {
        verifier_ = std::make_shared<ItemsetCounter>(rows, options_);
        return *this;
    }

    [[nodiscard]] const MiningOptions& options() const noexcept { return options_; }
    /// The weight of the rows that the results count.
    [[nodiscard]] Weight total() const { return verifier_ ? verifier_->total() : source_->order().total(); }
    [[nodiscard]] Weight min_count() const { return verifier_ ? verifier_->min_count() : source_->order().min_count(); }

    /// Counts the results and finds the best `top`, mostly without listing them. Throws TooManyResults past 64 bits.
    template <MiningResult Result>
    [[nodiscard]] Survey<Result> survey(std::size_t top = 0) const {
        if (verifier_) {
            return survey_listed<Result>(top, MiningOptions::unlimited,
                                         [&](const BatchHandler<Result>& handler) { for_each_batch(handler); });
        }
        return survey_found<Result>(top, MiningOptions::unlimited);
    }

    /// Calls `callback` with each result, in order, on the calling thread. Throws TooManyResults, before the first
    /// call, if there are more than `max_results`; so do the members below.
    template <MiningResult Result, std::invocable<const Result&> Callback>
    void for_each(Callback&& callback) const {
        detail::Spares<Results<Result>> spares;
        for_each_batch<Result>([&](const Results<Result>& batch, std::size_t /*worker*/) -> Delivery {
            return [&callback, copy = spares.copy_of(batch)] {
                for (const Result& result : *copy) {
                    callback(result);
                }
            };
        });
    }

    /// All results, in memory.
    template <MiningResult Result>
    [[nodiscard]] Results<Result> find() const {
        Results<Result> results;
        for_each<Result>([&](const Result& result) { results.add(result); });
        return results;
    }

    /// Hands the results over in batches, for work such as formatting to be done in parallel.
    template <MiningResult Result>
    void for_each_batch(const BatchHandler<Result>& handler) const {
        if (options_.max_results != MiningOptions::unlimited) {
            static_cast<void>(survey_found<Result>(0, options_.max_results));
        }
        list<Result>([&](const Results<Result>& batch, std::size_t worker) {
            return verifier_ ? handler(verifier_->verify(batch, 1), worker) : handler(batch, worker);
        });
    }

private:
    void start(detail::RankedRows rows) {
        const InstructionSet set = resolve(options_.instruction_set);
        if (options_.algorithm == MiningAlgorithm::eclat) {
            source_ = std::make_shared<detail::ItemsetSearch>(std::move(rows), workers(), set);
            return;
        }
        if (options_.max_results != MiningOptions::unlimited &&
            detail::overflows_tree(detail::ItemsetSearch(rows, workers(), set), options_)) {
            detail::ItemsetTree::refuse();
        }
        source_ = std::make_shared<detail::ItemsetTree>(detail::apriori(rows, options_));
    }

    [[nodiscard]] std::size_t workers() const { return worker_count(options_.threads); }

    [[nodiscard]] detail::Reporting reporting(const detail::Goal& goal) const {
        return {&source_->order(), goal, Fraction(options_.confidence)};
    }

    /// Rules of all itemsets are found at their bodies, which leave room for a head.
    template <MiningResult Result>
    [[nodiscard]] detail::Goal goal(bool families) const {
        constexpr bool rules = std::same_as<Result, Rule>;
        return {options_.kind, options_.max_length - (rules ? 1 : 0), rules, families};
    }

    template <MiningResult Result, class List>
    [[nodiscard]] Survey<Result> survey_listed(std::size_t top, std::uint64_t limit, List list_all) const {
        std::vector<detail::Surveyor<Result>> surveyors(workers(), {reporting({}), top, limit});
        list_all([&](const Results<Result>& batch, std::size_t worker) {
            surveyors[worker].take(batch);
            return Delivery();
        });
        return detail::Surveyor<Result>::join(std::move(surveyors));
    }

    /// A survey of the results before they are verified.
    template <MiningResult Result>
    [[nodiscard]] Survey<Result> survey_found(std::size_t top, std::uint64_t limit) const {
        if (std::same_as<Result, Rule> && options_.kind != ItemsetKind::all) {
            return survey_listed<Result>(top, limit, [&](const BatchHandler<Result>& handler) { list(handler); });
        }
        return detail::survey_walk<Result>(*source_, goal<Result>(true), options_, top, limit);
    }

    template <MiningResult Result>
    void list(const BatchHandler<Result>& handler, bool drawn = false) const {
        if constexpr (std::same_as<Result, Rule>) {
            if (options_.kind != ItemsetKind::all) {
                const detail::RankCounts count = source_->counter();
                list<Itemset>(
                    [&](const Itemsets& batch, std::size_t worker) {
                        return handler(detail::draw_rules(batch, reporting({}), count), worker);
                    },
                    true);
                return;
            }
        }
        std::vector<detail::Lister<Result>> listers;
        for (std::size_t worker = 0; worker < workers(); ++worker) {
            listers.emplace_back(reporting(goal<Result>(false)), handler, worker, drawn);
        }
        source_->walk_with(listers, goal<Result>(false), options_.progress);
    }

    MiningOptions options_;
    std::shared_ptr<const detail::ItemsetSource> source_;
    std::shared_ptr<const ItemsetCounter> verifier_;
};

}  // namespace catmotif
