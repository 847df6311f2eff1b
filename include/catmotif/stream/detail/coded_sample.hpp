#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <catmotif/core/order.hpp>
#include <catmotif/stream/detail/value_table.hpp>
#include <catmotif/stream/rows.hpp>

namespace catmotif::detail {

/// A product of positive numbers, as its logarithm. It calls no libm function that rounds, so every processor agrees.
class LogProduct {
public:
    void multiply(double factor) noexcept {
        mantissa_ *= factor;
        if (mantissa_ < 0x1p-500 || mantissa_ > 0x1p500) {
            int shift = 0;
            mantissa_ = std::frexp(mantissa_, &shift);
            exponent_ += shift;
        }
    }
    /// ⌊log₂⌋.
    [[nodiscard]] std::int64_t bits() const noexcept { return exponent_ + std::ilogb(mantissa_); }

private:
    double mantissa_ = 1;
    std::int64_t exponent_ = 0;
};

/// A sample of rows as dense codes, which measures a clustering by the bits needed to send the sample with it.
class CodedSample {
public:
    template <StreamCell Cell>
    explicit CodedSample(const Rows<Cell>& rows) : attributes_(rows.attributes()), codes_(rows.size() * attributes_) {
        ValueTable values(attributes_);
        std::vector<Handle> row(attributes_);
        std::vector<std::uint32_t> code_of(1, missing_code);
        priors_.resize(attributes_);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            ValueTable::encode(values, rows[i].data(), rows.keys(i), row);
            for (std::size_t a = 0; a < attributes_; ++a) {
                if (row[a].value == code_of.size()) {
                    code_of.push_back(static_cast<std::uint32_t>(priors_[a].size()));
                    priors_[a].push_back(0);
                }
                if ((codes_[i * attributes_ + a] = code_of[row[a].value]) != missing_code) {
                    ++priors_[a][code_of[row[a].value]];
                }
            }
        }
        for (std::vector<double>& prior : priors_) {
            const double present = std::accumulate(prior.begin(), prior.end(), 0.0);
            LogProduct chance;
            for (double& count : prior) {
                for (auto left = static_cast<std::size_t>(count); left != 0; --left) {
                    chance.multiply(count / present);
                }
                count /= present;
            }
            plain_bits_.push_back(-chance.bits());
        }
    }

    [[nodiscard]] Rows<std::uint32_t> rows() const { return {codes_, attributes_}; }

    /// The bits for the values alone, each by its share of the sample.
    [[nodiscard]] std::int64_t plain_bits() const {
        return std::accumulate(plain_bits_.begin(), plain_bits_.end(), std::int64_t{0});
    }

    /// The bits for each row's cluster, by the sizes so far, and for each value, by its cluster's counts so far. An
    /// attribute that clusters do not help with, such as an id, is sent plainly.
    [[nodiscard]] std::int64_t bits(std::span<const Label> labels) const {
        std::vector<std::uint32_t> order = identity_order(labels.size());
        radix_sort(order, [&](std::uint32_t row) { return labels[row]; });
        LogProduct chance;
        std::vector<double> sizes(labels.size());
        for (std::size_t i = 0; i < labels.size(); ++i) {
            chance.multiply(std::max(1.0, sizes[labels[i]]++) / static_cast<double>(i + 1));
        }
        std::int64_t total = -chance.bits();
        for (std::size_t a = 0; a < attributes_; ++a) {
            total += std::min(plain_bits_[a], attribute_bits(a, order, labels));
        }
        return total;
    }

private:
    [[nodiscard]] std::int64_t attribute_bits(std::size_t attribute, std::span<const std::uint32_t> order,
                                              std::span<const Label> labels) const {
        const std::vector<double>& prior = priors_[attribute];
        std::vector<double> counts(prior.size());
        std::vector<Label> counted_in(prior.size());
        LogProduct chance;
        Label cluster = 0;
        double seen = 0;
        for (const std::size_t row : order) {
            if (const std::uint32_t code = codes_[row * attributes_ + attribute]; code != missing_code) {
                seen = std::exchange(cluster, labels[row]) == labels[row] ? seen + 1 : 1;
                const double before = std::exchange(counted_in[code], cluster) == cluster ? counts[code] : 0;
                counts[code] = before + 1;
                chance.multiply((before + prior[code]) / seen);
            }
        }
        return -chance.bits();
    }

    std::size_t attributes_;
    std::vector<std::uint32_t> codes_;
    std::vector<std::vector<double>> priors_;  ///< Each code's share, by attribute.
    std::vector<std::int64_t> plain_bits_;
};

}  // namespace catmotif::detail
