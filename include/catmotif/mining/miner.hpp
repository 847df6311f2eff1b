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
#include <catmotif/mining/itemset_tree.hpp>
#include <catmotif/mining/listing.hpp>
#include <catmotif/mining/options.hpp>
#include <catmotif/mining/results.hpp>
#include <catmotif/mining/runaway.hpp>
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
    Miner(const Matrix& matrix, MiningOptions options)
        : options_(std::move(options)), found_(search_of(detail::rank_rows(matrix, options_))), search_(found_) {}

    /// From the tree that Apriori made under the same options.
    Miner(detail::ItemsetTree tree, MiningOptions options)
        : options_(std::move(options)),
          found_(std::make_shared<detail::ItemsetSearch>(std::move(tree), options_)),
          search_(found_) {}

    /// From now on, gives only the results that mining `rows` would give too, with their counts there. This is for a
    /// miner of a summary, such as a decomposition's patterns, whose own counts are estimates.
    template <BinaryMatrix Matrix>
    Miner& verify_on(const Matrix& rows) {
        const Weight total = total_weight(rows);
        const auto order_of = [&](std::span<const Item> items, std::span<const Weight> counts) {
            return detail::ItemOrder(found_->order(), options_.kind != ItemsetKind::all, items, counts, total,
                                     options_.least_count(total));
        };
        search_ =
            std::make_shared<detail::ItemsetSearch>(detail::rank_rows(rows, options_, order_of), found_, options_);
        return *this;
    }

    [[nodiscard]] const MiningOptions& options() const noexcept { return options_; }
    /// The weight of the rows that the results count.
    [[nodiscard]] Weight total() const { return search_->order().total(); }
    [[nodiscard]] Weight min_count() const { return search_->order().min_count(); }

    /// Counts the results and finds the best `top`, mostly without listing them. Throws TooManyResults past 64 bits.
    template <MiningResult Result>
    [[nodiscard]] Survey<Result> survey(std::size_t top = 0) const {
        return survey_up_to<Result>(top, MiningOptions::unlimited);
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
            static_cast<void>(survey_up_to<Result>(0, options_.max_results));
        }
        list<Result>(handler);
    }

private:
    [[nodiscard]] std::shared_ptr<const detail::ItemsetSearch> search_of(detail::RankedRows rows) const {
        if (options_.algorithm == MiningAlgorithm::apriori) {
            if (options_.max_results != MiningOptions::unlimited) {
                detail::refuse_runaway(rows, options_, [](std::span<Weight> /*counts*/) {});
            }
            return std::make_shared<detail::ItemsetSearch>(detail::Apriori(rows, options_).run(), options_);
        }
        return std::make_shared<detail::ItemsetSearch>(std::move(rows), options_);
    }

    [[nodiscard]] std::size_t workers() const { return worker_count(options_.threads); }

    /// Rules of all itemsets are found at their bodies, which leave room for a head.
    template <MiningResult Result>
    [[nodiscard]] detail::Reporting reporting(bool families = false) const {
        constexpr bool rules = std::same_as<Result, Rule>;
        return {&search_->order(),
                {options_.kind, options_.max_length - (rules ? 1 : 0), rules, families, Fraction(options_.confidence)}};
    }

    template <MiningResult Result>
    [[nodiscard]] Survey<Result> survey_up_to(std::size_t top, std::uint64_t limit) const {
        const detail::Reporting families = reporting<Result>(true);
        std::vector<detail::Surveyor<Result>> surveyors(workers(), {families, top, limit});
        if (families.goal.heads && families.goal.condensed()) {
            list<Result>([&](const Results<Result>& batch, std::size_t worker) {
                surveyors[worker].take(batch);
                return Delivery();
            });
        } else {
            search_->walk(families.goal, surveyors, options_.progress);
        }
        return detail::Surveyor<Result>::join(std::move(surveyors));
    }

    template <MiningResult Result>
    void list(const BatchHandler<Result>& handler, bool drawn = false) const {
        if constexpr (std::same_as<Result, Rule>) {
            if (options_.kind != ItemsetKind::all) {
                const detail::Reporting drawing = reporting<Rule>();
                const detail::Counting count = search_->body_counter(drawing.goal.confidence);
                detail::Spares<Rules> spares;
                list<Itemset>(
                    [&](const Itemsets& batch, std::size_t worker) {
                        const std::shared_ptr<Rules> rules = spares.borrow();
                        detail::draw_rules(batch, drawing, count, *rules);
                        return handler(*rules, worker);
                    },
                    true);
                return;
            }
        }
        std::vector<detail::Lister<Result>> listers;
        for (std::size_t worker = 0; worker < workers(); ++worker) {
            listers.emplace_back(reporting<Result>(), handler, worker, drawn);
        }
        search_->walk(reporting<Result>().goal, listers, options_.progress);
    }

    MiningOptions options_;
    std::shared_ptr<const detail::ItemsetSearch> found_;
    std::shared_ptr<const detail::ItemsetSearch> search_;  // `found_`, or the search that verifies it.
};

}  // namespace catmotif
